package meta

import (
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"
)

// Other years are placeholders, or belong to the subject of a page.
const (
	minYear = 1980
	maxYear = 2099
)

// months gives the number of a month by its name in Germanic, Romance, Slavic and other languages.
var months = sync.OnceValue(func() map[string]int {
	byName := make(map[string]int, 400)
	for i, names := range [12]string{
		`january jan januar jänner januari janvier janv enero ene gennaio gen janeiro gener ianuarie stycznia styczeń ledna januára
		января январь янв січня януари siječnja ocak tammikuuta január ιανουαρίου يناير ינואר जनवरी`,
		`february feb februar februari février fevrier févr fév febrero febbraio fevereiro fev febrer februarie lutego luty února
		februára февраля февраль фев лютого февруари veljače şubat helmikuuta február φεβρουαρίου فبراير פברואר फ़रवरी फरवरी`,
		`march mar märz mär mrz maerz maart mrt mars marts marzo março març martie marca marzec března марта март мар березня ožujka
		mart maaliskuuta március maret μαρτίου مارس מרץ मार्च`,
		`april apr avril avr abril abr aprile aprilie kwietnia kwiecień dubna apríla апреля апрель апр квітня април travnja nisan
		huhtikuuta április απριλίου أبريل ابريل אפריל अप्रैल`,
		`may mai mei maj mayo maggio mag maio maig maja května mája мая май травня svibnja mayıs toukokuuta május μαΐου مايو מאי मई`,
		`june jun juni juin junio giugno giu junho juny iunie czerwca czerwiec června júna июня июнь июн червня юни lipnja haziran
		kesäkuuta június ιουνίου يونيو יוני जून`,
		`july jul juli juillet juil julio luglio lug julho juliol iulie lipca lipiec července júla июля июль июл липня юли srpnja
		temmuz heinäkuuta július ιουλίου يوليو יולי जुलाई`,
		`august aug augustus augusti août aout agosto agost sierpnia sierpień srpna augusta августа август авг серпня kolovoza ağustos
		elokuuta augusztus agustus αυγούστου أغسطس אוגוסט अगस्त`,
		`september sep sept septembre septiembre settembre setembro setembre septembrie września wrzesień září septembra сентября
		сентябрь сен вересня септември rujna eylül syyskuuta szeptember σεπτεμβρίου سبتمبر ספטמבר सितंबर`,
		`october oct oktober okt octobre octubre ottobre ott outubro octombrie października październik října októbra октября октябрь
		окт жовтня октомври ekim lokakuuta október οκτωβρίου أكتوبر אוקטובר अक्टूबर`,
		`november nov novembre noviembre novembro noiembrie listopada listopad listopadu novembra ноября ноябрь ноя листопада ноември
		studenoga kasım marraskuuta νοεμβρίου نوفمبر נובמבר नवंबर`,
		`december dec dezember dez desember décembre decembre déc diciembre dic dicembre dezembro desembre decembrie grudnia grudzień
		prosince decembra декабря декабрь дек грудня декември prosinca aralık joulukuuta δεκεμβρίου ديسمبر דצמבר दिसंबर`,
	} {
		for name := range strings.FieldsSeq(names) {
			byName[name] = i + 1
		}
	}
	return byName
})

// A writtenDate is a date and where it stands in a text.
type writtenDate struct {
	iso      string
	from, to int
}

// A token is a run of digits or of letters.
type token struct {
	value    int // of a number, or of the month that a word names
	digits   int // 0 for a word
	from, to int
}

func (t token) isWord() bool { return t.digits == 0 }

func (t token) isYear() bool { return t.digits == 4 }

// isShort reports whether t could be the number of a day or a month.
func (t token) isShort() bool { return t.digits == 1 || t.digits == 2 }

// findDate returns the first full date in a text. monthFirst decides how 03/04/2020 is read.
func findDate(text string, monthFirst bool) (writtenDate, bool) {
	const fillers = "st nd rd th er º de del of 年 月 년 월 tháng năm"
	const maxGap = 10 // bytes between the parts of a date
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return writtenDate{}, false
	}
	var parts [3]token // the last numbers and months
	inRow := 0         // how many of those have only punctuation and fillers between them
	for t, word := nextToken(text, 0); t.from < t.to; t, word = nextToken(text, t.to) {
		if t.isWord() && t.value == 0 {
			if inRow > 0 && !hasToken(fillers, word) {
				inRow = 0
			}
			continue
		}
		if t.from-parts[2].to > maxGap {
			inRow = 0
		}
		parts = [3]token{parts[1], parts[2], t}
		inRow++
		if inRow < len(parts) {
			continue
		}
		if iso := dateOf(text, parts, monthFirst); iso != "" {
			return writtenDate{iso, parts[0].from, t.to}, true
		}
	}
	return writtenDate{}, false
}

// nextToken returns the first token from text[i] on, which is empty if there is none, and a word's text in lower case.
func nextToken(text string, i int) (t token, word string) {
	const maxValue = 1e6 // against overflow
	start := strings.IndexFunc(text[i:], func(r rune) bool { return unicode.IsLetter(r) || digitValue(r) >= 0 })
	if start < 0 {
		return token{}, ""
	}
	t = token{from: i + start, to: i + start}
	for _, r := range text[t.from:] {
		digit := digitValue(r)
		if digit < 0 {
			break
		}
		t.value = min(10*t.value+digit, maxValue)
		t.digits++
		t.to += utf8.RuneLen(r)
	}
	if t.isWord() {
		rest := strings.TrimLeftFunc(text[t.from:], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsMark(r) })
		t.to = len(text) - len(rest)
		word = strings.ToLower(text[t.from:t.to])
		t.value = months()[word]
	}
	return t, word
}

// digitValue reads Western, Arabic, Persian, Devanagari and full-width digits, and returns -1 for the rest.
func digitValue(r rune) int {
	for _, zero := range [...]rune{'0', '٠', '۰', '०', '０'} {
		if r < zero {
			break
		}
		if r <= zero+9 {
			return int(r - zero)
		}
	}
	return -1
}

// dateOf reads three numbers or months of a text as a date, or returns "".
func dateOf(text string, parts [3]token, monthFirst bool) string {
	a, b, c := parts[0], parts[1], parts[2]
	gap1, gap2 := text[a.to:b.from], text[b.to:c.from]
	isYearFirstStyle := (gap1 == gap2 && gap1 != " ") || containsAny(gap1, "年", "년")
	switch {
	case strings.Contains(gap1, ":"), strings.Contains(gap2, ":"): // a time
		return ""
	case a.isWord() && b.isShort() && c.isYear(): // May 3, 2020
		return isoDate(c.value, a.value, b.value)
	case a.isShort() && b.isWord() && c.isYear(): // 3 May 2020
		return isoDate(c.value, b.value, a.value)
	case a.isYear() && b.isWord() && c.isShort(): // 2020. május 3.
		return isoDate(a.value, b.value, c.value)
	case a.isYear() && b.isShort() && c.isShort() && isYearFirstStyle: // 2020-05-03, 2020年5月3日
		return isoDate(a.value, b.value, c.value)
	case a.isShort() && b.isShort() && c.isYear() && strings.Contains(gap1, "tháng"): // 3 tháng 5 năm 2020
		return isoDate(c.value, b.value, a.value)
	case a.isShort() && b.isShort():
		return numericDate(parts, gap1, gap2, monthFirst)
	}
	return ""
}

// numericDate reads "3.5.2020", "05/03/20" and the like, or returns "".
func numericDate(parts [3]token, gap1, gap2 string, monthFirst bool) string {
	const maxShortYear = 39
	separator := strings.TrimSpace(gap1)
	if separator != strings.TrimSpace(gap2) || !hasToken(". / -", separator) {
		return ""
	}
	day, month, year := parts[0].value, parts[1].value, parts[2].value
	// Short years count only where no version number, such as 1.2.20, would look the same.
	isPadded := parts[0].digits == 2 && parts[1].digits == 2
	if parts[2].digits == 2 && year <= maxShortYear && (gap1 == "/" || isPadded) {
		year += 2000
	}
	isAmerican := monthFirst && day <= 12 && gap1[0] != '.'
	if isAmerican || month > 12 {
		day, month = month, day
	}
	return isoDate(year, month, day)
}

// compactDate reads a value that begins with YYYYMMDD, or returns "".
func compactDate(value string) string {
	n, err := strconv.Atoi(truncate(value, len("YYYYMMDD")))
	if err != nil {
		return ""
	}
	return isoDate(n/10000, n/100%100, n%100)
}

// timestampDate reads seconds or milliseconds since 1970, for the years from 2001 to 2033, or returns "".
func timestampDate(value string) string {
	const secondsDigits, millisDigits = 10, 13
	if len(value) != secondsDigits && len(value) != millisDigits {
		return ""
	}
	seconds, err := strconv.ParseInt(value[:secondsDigits], 10, 64)
	if err != nil || seconds < 1e9 || seconds >= 2e9 {
		return ""
	}
	return time.Unix(seconds, 0).UTC().Format(time.DateOnly)
}

// unixDate reads "Tue Mar 03 10:00:00 CET 2020", with the month in any language, or returns "".
func unixDate(value string) string {
	fields := strings.Fields(value)
	if len(fields) != 6 {
		return ""
	}
	month, day, year := fields[1], fields[2], fields[5]
	date, _ := findDate(month+" "+day+" "+year, false)
	return date.iso
}

// isoDate returns YYYY-MM-DD, or "" if there is no such day or its year is unlikely.
func isoDate(year, month, day int) string {
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < minYear || year > maxYear || date.Day() != day || int(date.Month()) != month {
		return ""
	}
	return date.Format(time.DateOnly)
}
