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
	checked := 0 // blocks before this one are in a box that was looked at
	for i, score := range s.scores {
		text := s.text(i)
		switch {
		case score > hopeless && isAdLabel(text):
			s.silence(i, "advert label")
		case s.isCode(i):
		case score > hopeless && s.tag(i) != walk.Li && awaitsScript(text):
			s.silence(i, "stand-in for a script")
		case strings.HasPrefix(text, `{"`) && json.Valid([]byte(text)):
			s.silence(i, "data for a script")
		}
		if i >= checked && s.has(i, model.Consent|model.Control) {
			box := s.outline.Box(i, maxNoticeBlocks)
			checked = int(box.To)
			s.silenceConsentNotice(int(box.From), int(box.To))
		}
	}
}

func (s *selection) silence(block int, rule string) {
	s.scores[block] = 0
	s.note(block, rule)
}

func (s *selection) silenceConsentNotice(from, to int) {
	if slices.Max(s.scores[from:to]) > hopeless && s.isConsentNotice(from, to) {
		for i := from; i < to; i++ {
			s.silence(i, "consent notice")
		}
	}
}

// isConsentNotice asks for several signs at once, since a recipe has cookies and buttons too.
func (s *selection) isConsentNotice(from, to int) bool {
	consentWords := []string{
		"consent", "privac", "partner", "personalis", "personaliz", "datenschutz", "use cookies", "uses cookies", "your browser",
	}
	var hints model.Hints
	var cookies, consent bool
	for i := from; i < to; i++ {
		text := strings.ToLower(s.text(i))
		hints |= s.outline.Hints(i)
		cookies = cookies || strings.Contains(text, "cookie")
		consent = consent || slices.ContainsFunc(consentWords, func(word string) bool { return strings.Contains(text, word) })
	}
	named := s.has(from, model.Consent)
	if hints&(model.Main|model.Story) != 0 {
		return named && consent
	}
	buttons := hints&model.Control != 0
	markedAsNotice := named && (consent || buttons)
	readsLikeNotice := buttons && cookies && consent
	return markedAsNotice || readsLikeNotice
}

func startsWithAny(text string, starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}

func isAdLabel(text string) bool {
	const longest = 48
	if len(text) > longest {
		return false
	}
	label := strings.ToLower(strings.Trim(text, "-–—:[](). "))
	switch label {
	case "advertisement", "advertisements", "advert", "sponsored", "anzeige", "werbung", "publicité", "publicidad",
		"publicidade", "pubblicità", "advertentie", "reklama", "реклама", "广告", "広告", "광고":
		return true
	}
	return startsWithAny(label, "story continues", "article continues", "content continues", "continue reading below",
		"scroll to continue", "advertisement - ", "continua após", "continua depois")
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
	return startsWithAny(strings.ToLower(text),
		"please enable javascript", "please turn on javascript", "you need to enable javascript", "you must enable javascript",
		"javascript is disabled", "this site requires javascript", "this website requires javascript",
		"bitte aktivieren sie javascript", "veuillez activer javascript")
}
