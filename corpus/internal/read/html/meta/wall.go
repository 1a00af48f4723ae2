package meta

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"textmill/corpus/internal/read/html/walk"
)

// A wall is short. A page with more text than this, in characters, has something of its own to say.
const (
	maxBotCheck    = 2000
	maxConsentWall = 5000
)

// Wall returns a sentence that says what stands in place of the page's
// content, a bot check or a bare consent wall, or "" for an ordinary page.
// text is the main text that was extracted, and may be empty.
//
// An article about such walls uses their words too. It differs in that it
// quotes them or speaks in the third person, and has other things to say.
func Wall(p *walk.Page, text string) string {
	if len(text) > utf8.UTFMax*maxConsentWall {
		return ""
	}
	r := reader{Page: p, titleBlock: -1}
	prose, proseSize := r.prose()
	size := max(proseSize, utf8.RuneCountInString(text))
	switch {
	case size <= maxBotCheck && r.isBotCheck(prose, size):
		return "the page is a check for bots, not the content"
	case size <= maxConsentWall && r.isConsentWall(prose, text):
		return "the page only asks for consent to cookies"
	}
	return ""
}

// prose returns the visible blocks outside menus and their size in characters, but stops beyond the size of any wall.
func (r *reader) prose() (blocks []string, size int) {
	for i := 0; i < len(r.Blocks) && size <= maxConsentWall; i++ {
		b := &r.Blocks[i]
		isMostlyLinks := 2*int(b.LinkSize) >= b.Size()
		if !isMostlyLinks && !r.inside(b.Node, walk.Nav, walk.Footer) {
			blocks = append(blocks, r.BlockText(b))
			size += utf8.RuneCountInString(r.BlockText(b))
		}
	}
	return blocks, size
}

// isBotCheck counts a point for each kind of statement that such checks make, one for a title
// that makes any, and up to two for widgets. The fewer the points, the more of the text must be such statements.
func (r *reader) isBotCheck(prose []string, size int) bool {
	const tinyPage = 250 // characters
	kinds, matching, total := botCheckStatements(prose)
	points := r.challengeWidgetPoints()
	if points == 0 && kinds == 0 && total > 0 {
		return false
	}
	if inTitle := cmp.Or(botCheckTitle(r.Title), botCheckTitle(r.firstHeading())); inTitle != 0 {
		kinds |= inTitle
		points++
	}
	points += kinds.count()
	makesUp := func(numerator, denominator int) bool { return denominator*matching >= numerator*total }
	switch {
	case points < 2:
		return false
	case r.hasOwnPurpose():
		return points >= 3 && makesUp(2, 3)
	case size <= tinyPage:
		onlyWidgets := kinds == 0 // The text may be in a language that we lack.
		return points >= 3 || onlyWidgets || makesUp(1, 2)
	case points >= 3:
		return makesUp(1, 3)
	}
	return makesUp(3, 4)
}

// botCheckStatements returns the kinds of statement in the prose, the bytes of the sentences that make one, and those of all.
func botCheckStatements(prose []string) (kinds phraseKinds, matching, total int) {
	for _, block := range prose {
		for sentence := range strings.SplitAfterSeq(block, ". ") {
			if found := botCheckPhrases().kindsIn(unquoted(sentence)); found != 0 {
				kinds |= found
				matching += len(sentence)
			}
		}
		total += len(block)
	}
	return kinds, matching, total
}

// botCheckTitle returns the kinds of statement in a short title, such as "Just a moment...".
func botCheckTitle(title string) phraseKinds {
	const maxWords = 8
	if len(title) > maxByline || len(words(title)) > maxWords {
		return 0
	}
	return botCheckPhrases().kindsIn(unquoted(title))
}

// challengeWidgetPoints gives 2 for a widget that only a challenge has, and 1 for a captcha as any form may have.
func (r *reader) challengeWidgetPoints() (points int) {
	const maxNodes = 5000
	for node := range int32(min(len(r.Nodes), maxNodes)) {
		names := r.ID(node)
		switch r.Nodes[node].Tag {
		case walk.Iframe, walk.Form:
			names = r.Source(node)
		case walk.Div:
			names += r.Class(node)
		}
		if names == "" {
			continue
		}
		names = strings.ToLower(truncate(names, maxAttributes))
		if containsAny(names, "challenge-form", "challenge-running", "challenge-stage", "challenge-error", "cf-browser-verification",
			"px-captcha", "captcha-delivery", "_incapsula_resource", "sec-if-cpt", "anubis_challenge",
			"validatecaptcha", "checkcaptcha", "ddg-captcha") {
			return 2
		}
		if containsAny(names, "captcha", "turnstile") {
			points = 1
		}
	}
	return points
}

// hasOwnPurpose reports whether the page is marked as an article, or has a form to write or log in with.
func (r *reader) hasOwnPurpose() bool {
	for node := range int32(len(r.Nodes)) {
		switch r.Nodes[node].Tag {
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
	articles, _ := readLinkedData(r.JSONLD).aboutPage()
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

// isConsentWall reports whether the page asks for consent, has a button to give it, and says hardly anything else.
func (r *reader) isConsentWall(prose []string, text string) bool {
	if text == "" {
		text = strings.Join(prose, "\n")
	}
	if !consentRequests().matches(unquoted(text)) {
		return false
	}
	if !isAllAboutConsent(prose) || !isAllAboutConsent(strings.Split(text, "\n")) {
		return false
	}
	titles := truncate(r.Title, maxTitle) + " " + r.firstHeading()
	return !policyTitles().matches(strings.ToLower(titles)) && r.hasAgreeButton()
}

// isAllAboutConsent reports whether full sentences on other matters are few, beside the paragraphs about consent.
func isAllAboutConsent(paragraphs []string) bool {
	const minSentence, maxOther = 50, 125 // bytes
	notice, other := 0, 0
	for _, paragraph := range paragraphs {
		lower := unquoted(paragraph)
		if consentRequests().matches(lower) || consentTopics().kindsIn(lower).count() >= 2 {
			notice += len(paragraph)
		} else if len(paragraph) >= minSentence {
			other += len(paragraph)
		}
	}
	return other <= min(notice/4, maxOther)
}

// hasAgreeButton looks for a label such as "Accept all".
func (r *reader) hasAgreeButton() bool {
	const maxLabel = 80 // bytes
	for node := range int32(len(r.Nodes)) {
		label := ""
		switch n := &r.Nodes[node]; {
		case n.Tag == walk.Text && n.Size <= maxLabel:
			label = r.Source(node)
		case n.Tag == walk.Input:
			label = r.Attr(node, "value")
		}
		if label != "" && len(label) <= maxByline && agreeLabels().matches(strings.ToLower(tidy(label))) {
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
