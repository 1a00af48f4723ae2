package meta

import (
	"strings"
	"unicode"
)

// A dateline is a date that is shown near the title.
type dateline struct {
	iso      string
	distance int // in blocks after the title
}

// dateNearTitle returns the first dateline, and the date of a revision if that comes before it.
func (r *reader) dateNearTitle() (shown dateline, revised string) {
	for i, text := range r.nearTitle() {
		for rest := text; ; {
			when, ok := findDate(rest, r.monthFirst())
			if !ok || !isDateline(rest, when) || r.inAside(r.Blocks[i].Node) {
				break
			}
			label := rest[:when.from]
			if when.from == 0 && i > 0 && i-1 != r.heading && r.Blocks[i-1].Size() < 20 {
				label = r.BlockText(&r.Blocks[i-1])
			}
			switch label = strings.ToLower(label); {
			case speaksOfOtherDay(label):
			case !speaksOfRevision(label):
				return dateline{when.iso, i - r.heading}, revised
			case revised == "":
				revised = when.iso
			}
			rest = rest[when.to:]
		}
	}
	return dateline{}, revised
}

// speaksOfOtherDay recognizes, in lower case, the label of a date that is not the page's.
func speaksOfOtherDay(label string) bool {
	return containsAny(label, "joined", "regist", "member since", "dabei seit", "inscri", "born", "release date", "deadline", " ends", "until", "expire", "valid", "deliver", "today", "heute")
}

// isDateline tells a line that dates the page from a sentence or a subtitle that mentions a date.
func isDateline(text string, when writtenDate) bool {
	lead, plain := text[:when.from], 0
	for word := range strings.FieldsSeq(lead[strings.LastIndexAny(lead, "|\n")+1:]) {
		if unicode.IsLower(firstRune(word)) {
			plain++
		}
	}
	lead = strings.ToLower(lead)
	if plain >= 3 && !speaksOfRevision(lead) && !containsAny(lead, "publi", "post", "submitted", "written", "by ", "öffentlich", "von ") {
		return false
	}
	others := strings.Count(text, " ") - 2
	return others <= 4 || others <= 18 && !strings.HasSuffix(text, ".") || when.from == 0 && others <= 8
}

func speaksOfRevision(label string) bool {
	return containsAny(label, "update", "modifi", "edited", "reviewed", "revised", "aktualis", "geändert", "mis à jour", "actualiz", "atualiz", "aggiorn", "обновл", "更新")
}
