package inspect

import "strings"

// languageNames lists the languages that textmill detects.
const languageNames = `af Afrikaans, ar Arabic, az Azerbaijani, be Belarusian, bg Bulgarian, bn Bengali, bs Bosnian,
	ca Catalan, cs Czech, cy Welsh, da Danish, de German, el Greek, en English, eo Esperanto, es Spanish, et Estonian,
	eu Basque, fa Persian, fi Finnish, fr French, ga Irish, gu Gujarati, he Hebrew, hi Hindi, hr Croatian, hu Hungarian,
	hy Armenian, id Indonesian, is Icelandic, it Italian, ja Japanese, ka Georgian, kk Kazakh, ko Korean, la Latin,
	lg Ganda, lt Lithuanian, lv Latvian, mi Maori, mk Macedonian, mn Mongolian, mr Marathi, ms Malay, nb Bokmål,
	nl Dutch, nn Nynorsk, pa Punjabi, pl Polish, pt Portuguese, ro Romanian, ru Russian, sk Slovak, sl Slovene,
	sn Shona, so Somali, sq Albanian, sr Serbian, st Sotho, sv Swedish, sw Swahili, ta Tamil, te Telugu, th Thai,
	tl Tagalog, tn Tswana, tr Turkish, ts Tsonga, uk Ukrainian, ur Urdu, vi Vietnamese, xh Xhosa, yo Yoruba,
	zh Chinese, zu Zulu`

// withLanguageName turns "de" into "de German", and leaves an unknown code alone.
func withLanguageName(code string) string {
	for entry := range strings.SplitSeq(languageNames, ",") {
		entry = strings.TrimSpace(entry)
		if strings.HasPrefix(entry, code+" ") {
			return entry
		}
	}
	return code
}

func (s *Summary) languageBars() []bar {
	bars := topBars(s.Languages, shownNames, s.Documents)
	for i, b := range bars {
		bars[i].Name = withLanguageName(b.Name)
	}
	return bars
}
