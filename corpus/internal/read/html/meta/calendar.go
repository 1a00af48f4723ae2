package meta

import (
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

// monthNames has a line for each month: Germanic, Romance, Slavic and other languages.
const monthNames = `january jan januar jänner januari janvier janv enero ene gennaio gen janeiro gener ianuarie stycznia styczeń ledna januára января январь янв січня януари siječnja ocak tammikuuta január ιανουαρίου يناير ינואר जनवरी
february feb februar februari février fevrier févr fév febrero febbraio fevereiro fev febrer februarie lutego luty února februára февраля февраль фев лютого февруари veljače şubat helmikuuta február φεβρουαρίου فبراير פברואר फ़रवरी फरवरी
march mar märz mär mrz maerz maart mrt mars marts marzo março març martie marca marzec března марта март мар березня ožujka mart maaliskuuta március maret μαρτίου مارس מרץ मार्च
april apr avril avr abril abr aprile aprilie kwietnia kwiecień dubna apríla апреля апрель апр квітня април travnja nisan huhtikuuta április απριλίου أبريل ابريل אפריל अप्रैल
may mai mei maj mayo maggio mag maio maig maja května mája мая май травня svibnja mayıs toukokuuta május μαΐου مايو מאי मई
june jun juni juin junio giugno giu junho juny iunie czerwca czerwiec června júna июня июнь июн червня юни lipnja haziran kesäkuuta június ιουνίου يونيو יוני जून
july jul juli juillet juil julio luglio lug julho juliol iulie lipca lipiec července júla июля июль июл липня юли srpnja temmuz heinäkuuta július ιουλίου يوليو יולי जुलाई
august aug augustus augusti août aout agosto agost sierpnia sierpień srpna augusta августа август авг серпня kolovoza ağustos elokuuta augusztus agustus αυγούστου أغسطس אוגוסט अगस्त
september sep sept septembre septiembre settembre setembro setembre septembrie września wrzesień září septembra сентября сентябрь сен вересня септември rujna eylül syyskuuta szeptember σεπτεμβρίου سبتمبر ספטמבר सितंबर
october oct oktober okt octobre octubre ottobre ott outubro octombrie października październik října októbra октября октябрь окт жовтня октомври ekim lokakuuta október οκτωβρίου أكتوبر אוקטובר अक्टूबर
november nov novembre noviembre novembro noiembrie listopada listopad listopadu novembra ноября ноябрь ноя листопада ноември studenoga kasım marraskuuta νοεμβρίου نوفمبر נובמבר नवंबर
december dec dezember dez desember décembre decembre déc diciembre dic dicembre dezembro desembre decembrie grudnia grudzień prosince decembra декабря декабрь дек грудня декември prosinca aralık joulukuuta δεκεμβρίου ديسمبر דצמבר दिसंबर`

var months = sync.OnceValue(func() map[string]int {
	byName := make(map[string]int, 400)
	for i, names := range strings.Split(monthNames, "\n") {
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

// A token is a number or the name of a month.
type token struct {
	value, digits int // digits is 0 for a month
	from, to      int
}

// findDate returns the first full date in a text. monthFirst settles 03/04/2020.
func findDate(text string, monthFirst bool) (writtenDate, bool) {
	if !strings.ContainsFunc(text, unicode.IsDigit) {
		return writtenDate{}, false
	}
	var run [3]token // the last tokens, with nothing but punctuation and fillers between them
	size := 0
	for i := 0; i < len(text); {
		t, word := nextToken(text, i)
		i = t.to
		switch {
		case t.from == t.to:
			return writtenDate{}, false
		case t.digits == 0 && t.value == 0:
			if size > 0 && !hasToken("st nd rd th er º de del of 年 月 년 월 tháng năm", word) {
				size = 0
			}
			continue
		case t.from-run[2].to > 10:
			size = 0
		}
		run, size = [3]token{run[1], run[2], t}, size+1
		if size < len(run) {
			continue
		}
		if iso := dateOf(text, run, monthFirst); iso != "" {
			return writtenDate{iso, run[0].from, t.to}, true
		}
	}
	return writtenDate{}, false
}

// nextToken reads the next run of digits or of letters.
func nextToken(text string, i int) (t token, word string) {
	start := strings.IndexFunc(text[i:], func(r rune) bool { return unicode.IsLetter(r) || digitValue(r) >= 0 })
	if start < 0 {
		return token{from: len(text), to: len(text)}, ""
	}
	t.from, t.to = i+start, i+start
	numeric := digitValue(firstRune(text[t.from:])) >= 0
	for t.to < len(text) {
		r, size := utf8.DecodeRuneInString(text[t.to:])
		if digit := digitValue(r); numeric && digit >= 0 {
			t.value, t.digits = min(10*t.value+digit, 1e6), t.digits+1
		} else if numeric || !unicode.IsLetter(r) && !unicode.IsMark(r) {
			break
		}
		t.to += size
	}
	if !numeric {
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

func dateOf(text string, run [3]token, monthFirst bool) string {
	a, b, c := run[0], run[1], run[2]
	small := func(t token) bool { return t.digits == 1 || t.digits == 2 }
	first, second := text[a.to:b.from], text[b.to:c.from]
	switch {
	case strings.Contains(first, ":") || strings.Contains(second, ":"):
	case a.digits == 0 && small(b) && c.digits == 4:
		return isoDate(c.value, a.value, b.value)
	case small(a) && b.digits == 0 && c.digits == 4:
		return isoDate(c.value, b.value, a.value)
	case a.digits == 4 && b.digits == 0 && small(c):
		return isoDate(a.value, b.value, c.value)
	case a.digits == 4 && small(b) && small(c) && (first == second && first != " " || containsAny(first, "年", "년")):
		return isoDate(a.value, b.value, c.value)
	case small(a) && small(b) && c.digits == 4 && strings.Contains(first, "tháng"):
		return isoDate(c.value, b.value, a.value)
	case small(a) && small(b) && strings.TrimSpace(first) == strings.TrimSpace(second) && hasToken(". / -", strings.TrimSpace(first)):
		// Short years count only where no version number would look the same.
		if c.digits == 2 && (first == "/" || a.digits == 2 && b.digits == 2) && c.value < 40 {
			c.value += 2000
		}
		if b.value > 12 || monthFirst && a.value <= 12 && first[0] != '.' {
			a, b = b, a
		}
		return isoDate(c.value, b.value, a.value)
	}
	return ""
}

func isoDate(year, month, day int) string {
	date := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	if year < minYear || year > maxYear || date.Day() != day || int(date.Month()) != month {
		return ""
	}
	return date.Format(time.DateOnly)
}
