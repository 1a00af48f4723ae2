package html

import (
	"encoding/json"
	"slices"
	"strings"

	"textmill/corpus/internal/read/html/model"
	"textmill/corpus/internal/read/html/walk"
)

// A notice has no more blocks than this.
const maxNoticeBlocks = 16

// silenceNotices rules out the labels of adverts, stand-ins for scripts, stray JSON, and
// consent notices, whose prose can outweigh a short article's.
func (s *selection) silenceNotices() {
	checked := 0
	for i, score := range s.scores {
		if score > minScore && isAdLabel(s.text(i)) {
			s.scores[i] = 0
			s.note(i, "advert label")
		}
		if score > minScore && !s.page.Blocks[i].Code && s.tag(i) != walk.Li && awaitsScript(s.text(i)) {
			s.scores[i] = 0
			s.note(i, "stand-in for a script")
		}
		if strings.HasPrefix(s.text(i), `{"`) && !s.page.Blocks[i].Code && json.Valid([]byte(s.text(i))) {
			s.scores[i] = 0
			s.note(i, "data for a script")
		}
		if i < checked || !s.has(i, model.Consent|model.Control) {
			continue
		}
		box := s.outline.Box(i, maxNoticeBlocks)
		if checked = int(box.To); slices.Max(s.scores[box.From:box.To]) > minScore && s.isNotice(box) {
			for j := int(box.From); j < checked; j++ {
				s.scores[j] = 0
				s.note(j, "consent notice")
			}
		}
	}
}

// isNotice asks for several signs at once, since a recipe has cookies and buttons too.
func (s *selection) isNotice(box model.Range) bool {
	var hints model.Hints
	cookies, consent := false, false
	for i := int(box.From); i < int(box.To); i++ {
		text := strings.ToLower(s.text(i))
		hints |= s.outline.Hints(i)
		cookies = cookies || strings.Contains(text, "cookie")
		consent = consent || slices.ContainsFunc(consentWords, func(word string) bool { return strings.Contains(text, word) })
	}
	named, buttons := s.has(int(box.From), model.Consent), hints&model.Control != 0
	if hints&(model.Main|model.Story) != 0 {
		return named && consent
	}
	return named && (consent || buttons) || buttons && cookies && consent
}

var consentWords = []string{"consent", "privac", "partner", "personalis", "personaliz", "datenschutz", "use cookies", "uses cookies", "your browser"}

func isAdLabel(text string) bool {
	const longest = 48
	if len(text) > longest {
		return false
	}
	label := strings.ToLower(strings.Trim(text, "-–—:[](). "))
	for _, start := range []string{"story continues", "article continues", "content continues", "continue reading below", "scroll to continue", "advertisement - ", "continua após", "continua depois"} {
		if strings.HasPrefix(label, start) {
			return true
		}
	}
	switch label {
	case "advertisement", "advertisements", "advert", "sponsored", "anzeige", "werbung", "publicité", "publicidad",
		"publicidade", "pubblicità", "advertentie", "reklama", "реклама", "广告", "広告", "광고":
		return true
	}
	return false
}

// awaitsScript reports whether text is what a page shows until a script has run, or if none can.
func awaitsScript(text string) bool {
	const longest = 120
	if len(text) > longest {
		return false
	}
	if rest, ok := strings.CutPrefix(text, "Loading"); ok {
		return rest == "..." || rest == "…"
	}
	if !strings.Contains(text, "avaScript") && !strings.Contains(text, "avascript") {
		return false
	}
	text = strings.ToLower(text)
	return slices.ContainsFunc(scriptRequests, func(start string) bool { return strings.HasPrefix(text, start) })
}

var scriptRequests = []string{
	"please enable javascript", "please turn on javascript", "you need to enable javascript", "you must enable javascript",
	"javascript is disabled", "this site requires javascript", "this website requires javascript",
	"bitte aktivieren sie javascript", "veuillez activer javascript",
}
