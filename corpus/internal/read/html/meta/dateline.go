package meta

import "strings"

// A dateline is a date that is shown near the title.
type dateline struct {
	iso      string
	distance int // in blocks after the title
}

// dateNearTitle returns the first dateline, and the date of a revision if that comes before it.
func (r *reader) dateNearTitle() (shown dateline, revised string) {
	for i, text := range r.nearTitle() {
		for {
			date, found := findDate(text, r.monthFirst())
			if !found || !isDateline(text, date) || r.inAside(r.Blocks[i].Node) {
				break
			}
			label := r.dateLabel(i, text[:date.from])
			text = text[date.to:]
			if labelsOtherDay(label) {
				continue
			}
			if !labelsRevision(label) {
				return dateline{date.iso, i - r.titleBlock}, revised
			}
			if revised == "" {
				revised = date.iso
			}
		}
	}
	return dateline{}, revised
}

// dateLabel returns, in lower case, the text that leads up to a date in a block. If there is none, a short block above may be the label.
func (r *reader) dateLabel(block int, lead string) string {
	const maxLabel = 20 // bytes
	above := block - 1
	if lead == "" && above >= 0 && above != r.titleBlock && r.Blocks[above].Size() < maxLabel {
		lead = r.BlockText(&r.Blocks[above])
	}
	return strings.ToLower(lead)
}

// isDateline tells a line that dates the page from a sentence or a subtitle that mentions a date,
// such as "How the old boat sank on 9 June 1999".
func isDateline(text string, date writtenDate) bool {
	lead := text[:date.from]
	smallWords := 0
	for word := range strings.FieldsSeq(lead[strings.LastIndexAny(lead, "|\n")+1:]) {
		if startsLower(word) {
			smallWords++
		}
	}
	lead = strings.ToLower(lead)
	if smallWords >= 3 && !labelsRevision(lead) && !labelsPublication(lead) {
		return false
	}
	otherWords := strings.Count(text, " ") - 2 // a date has up to three
	isShort := otherWords <= 4
	isNoSentence := otherWords <= 18 && !strings.HasSuffix(text, ".")
	beginsShortLine := otherWords <= 8 && date.from == 0
	return isShort || isNoSentence || beginsShortLine
}

// labelsOtherDay recognizes, in lower case, the label of a date that is not the page's.
func labelsOtherDay(label string) bool {
	return containsAny(label, "joined", "regist", "member since", "dabei seit", "inscri", "born",
		"release date", "deadline", " ends", "until", "expire", "valid", "deliver", "today", "heute")
}

func labelsPublication(label string) bool {
	return containsAny(label, "publi", "post", "submitted", "written", "by ", "öffentlich", "von ")
}

func labelsRevision(label string) bool {
	return containsAny(label, "update", "modifi", "edited", "reviewed", "revised",
		"aktualis", "geändert", "mis à jour", "actualiz", "atualiz", "aggiorn", "обновл", "更新")
}
