package meta

import (
	"strings"
	"unicode/utf8"

	"textmill/corpus/internal/read/html/walk"
)

// A wall is short. A page with more text than this, in characters, has something of its own to say.
const (
	maxCheck   = 2000
	maxConsent = 5000
	tinyPage   = 250
)

// Wall returns a sentence that says what stands in place of the page's
// content, a bot check or a bare consent wall, or "" for an ordinary page.
// text is the main text that was extracted, and may be empty.
//
// An article about such walls uses their words too. It differs in that it
// quotes them or speaks in the third person, and has other things to say.
func Wall(p *walk.Page, text string) string {
	if len(text) > utf8.UTFMax*maxConsent {
		return ""
	}
	r, size := reader{Page: p, heading: -1}, utf8.RuneCountInString(text)
	prose, total := r.prose()
	switch {
	case max(size, total) <= maxCheck && r.isBotCheck(prose, max(size, total)):
		return "the page is a check for bots, not the content"
	case max(size, total) <= maxConsent && r.isConsentWall(prose, text):
		return "the page only asks for consent to cookies"
	}
	return ""
}

// prose returns the visible blocks outside menus and their size in characters, but stops beyond the size of any wall.
func (r *reader) prose() (blocks []string, size int) {
	for i := 0; i < len(r.Blocks) && size <= maxConsent; i++ {
		if b := &r.Blocks[i]; 2*int(b.LinkSize) < b.Size() && !r.inside(b.Node, walk.Nav, walk.Footer) {
			blocks = append(blocks, r.BlockText(b))
			size += utf8.RuneCountInString(r.BlockText(b))
		}
	}
	return blocks, size
}

func (r *reader) isBotCheck(prose []string, size int) bool {
	var kinds phraseKinds
	matching, total := 0, 0
	for _, block := range prose {
		for sentence := range strings.SplitAfterSeq(block, ". ") {
			found := kindsIn(unquoted(sentence), checkPhrases())
			if kinds |= found; found != 0 {
				matching += len(sentence)
			}
			total += len(sentence)
		}
	}
	evidence := r.challengeMarkup()
	if evidence == 0 && (total > 0 && kinds == 0) {
		return false
	}
	for _, title := range []string{r.Title, r.firstHeading()} {
		if len(title) > maxByline || len(words(title)) > 8 {
			continue
		}
		if found := kindsIn(unquoted(title), checkPhrases()); found != 0 {
			kinds |= found
			evidence++
			break
		}
	}
	evidence += kinds.count()
	switch {
	case r.hasOwnPurpose():
		return evidence >= 3 && 3*matching >= 2*total
	case size <= tinyPage:
		return evidence >= 3 || evidence == 2 && (kinds == 0 || 2*matching >= total)
	}
	return evidence >= 3 && 3*matching >= total || evidence >= 2 && 4*matching >= 3*total
}

// challengeMarkup weighs the page's widgets: 2 for one that only a challenge has, 1 for a captcha as any form may have.
func (r *reader) challengeMarkup() (weight int) {
	const maxNodes = 5000
	for i := range min(len(r.Nodes), maxNodes) {
		node := int32(i)
		names := r.ID(node)
		switch r.Nodes[i].Tag {
		case walk.Iframe, walk.Form:
			names = r.Source(node)
		case walk.Div:
			names += r.Class(node)
		}
		if names == "" {
			continue
		}
		names = strings.ToLower(names[:min(len(names), 2*maxNames)])
		if containsAny(names, "challenge-form", "challenge-running", "challenge-stage", "challenge-error", "cf-browser-verification", "px-captcha",
			"captcha-delivery", "_incapsula_resource", "sec-if-cpt", "anubis_challenge", "validatecaptcha", "checkcaptcha", "ddg-captcha") {
			return 2
		}
		if containsAny(names, "captcha", "turnstile") {
			weight = 1
		}
	}
	return weight
}

// hasOwnPurpose reports whether the page is marked as an article, or has a form to write or log in with.
func (r *reader) hasOwnPurpose() bool {
	for i := range r.Nodes {
		switch node := int32(i); r.Nodes[i].Tag {
		case walk.Time, walk.Pre:
			return true
		case walk.Input:
			if hasToken("email password", r.Attr(node, "type")) {
				return true
			}
		case walk.Textarea:
			if !strings.Contains(r.Source(node), "captcha") {
				return true
			}
		}
	}
	articles, _ := readLinkedData(r.JSONLD).main()
	return len(articles) > 0 || readTags(r.Page).first("og:type") == "article"
}

func (r *reader) firstHeading() string {
	for i := range r.Blocks {
		if b := &r.Blocks[i]; r.Nodes[b.Node].Tag.IsHeading() {
			return r.BlockText(b)
		}
	}
	return ""
}

func (r *reader) isConsentWall(prose []string, text string) bool {
	if text == "" {
		text = strings.Join(prose, "\n")
	}
	if kindsIn(unquoted(text), consentRequests()) == 0 {
		return false
	}
	for _, paragraphs := range [][]string{prose, strings.Split(text, "\n")} {
		if notice, other := weighConsent(paragraphs); other > min(notice/4, tinyPage/2) {
			return false
		}
	}
	name := r.Title[:min(len(r.Title), maxTitle)] + " " + r.firstHeading()
	return kindsIn(strings.ToLower(name), policyTitles()) == 0 && r.offersToAgree()
}

// weighConsent returns the bytes in paragraphs about consent, and in other full sentences.
func weighConsent(paragraphs []string) (notice, other int) {
	const minSentence = 50
	for _, paragraph := range paragraphs {
		lower := unquoted(paragraph)
		switch kinds := kindsIn(lower, consentTopics()); {
		case kindsIn(lower, consentRequests()) != 0, kinds.count() >= 2:
			notice += len(paragraph)
		case len(paragraph) >= minSentence:
			other += len(paragraph)
		}
	}
	return notice, other
}

// offersToAgree looks for the button that every consent wall has.
func (r *reader) offersToAgree() bool {
	const maxLabel = 80
	for i := range r.Nodes {
		label := ""
		switch n := &r.Nodes[i]; {
		case n.Tag == walk.Text && n.Size <= maxLabel:
			label = r.Source(int32(i))
		case n.Tag == walk.Input:
			label = r.Attr(int32(i), "value")
		}
		if label != "" && len(label) <= maxByline && kindsIn(strings.ToLower(tidy(label)), agreements()) != 0 {
			return true
		}
	}
	return false
}

// unquoted returns text in lower case, with plain apostrophes and spaces, and without what stands in quotation marks.
func unquoted(text string) string {
	quoting := false
	return strings.ToLower(strings.Map(func(r rune) rune {
		switch r {
		case '"', '“', '”', '„', '«', '»', '「', '」':
			quoting = !quoting
		case '\n':
			quoting = false
		case '’':
			r = '\''
		case '\u00a0':
			r = ' '
		}
		if quoting {
			return -1
		}
		return r
	}, text))
}
