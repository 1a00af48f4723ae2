package meta

import (
	"iter"
	"slices"
	"strings"

	"textmill/corpus/internal/read/html/walk"
)

func (r *reader) author() string {
	fallback := "" // the site may sign its own articles, but a person is likelier right
	for _, find := range []func() string{
		r.authorInLinkedData, r.authorInTags, r.authorInMicrodata, r.authorInByline, r.authorInMarkup, r.authorInCredit,
	} {
		name := find()
		if name != "" && !r.isSite(name) && !hasToken("admin administrator", name) {
			return name
		}
		if fallback == "" {
			fallback = name
		}
	}
	return fallback
}

func (r *reader) authorInLinkedData() string {
	for _, i := range slices.Concat(r.articles, r.webPages) {
		if names := joinNames(r.data.authors(i)); names != "" {
			return names
		}
	}
	return ""
}

func (r *reader) authorInTags() string {
	cited := r.tags.all("citation_author")
	for i, name := range cited {
		if family, given, ok := strings.Cut(name, ", "); ok {
			cited[i] = given + " " + family
		}
	}
	if names := joinNames(cited); names != "" {
		return names
	}
	for _, name := range []string{
		"author", "article:author", "parsely-author", "sailthru.author", "dc.creator", "dcterms.creator", "byl", "og:article:author",
	} {
		if names := joinNames(r.tags.all(name)); names != "" {
			return names
		}
	}
	if strings.EqualFold(r.tags.first("twitter:label1"), "written by") {
		return joinNames(r.tags.all("twitter:data1"))
	}
	return ""
}

// authorInMicrodata reads the first element with itemprop=author, or the one with itemprop=name inside it.
func (r *reader) authorInMicrodata() string {
	for node := range r.items("author") {
		for inner := node; inner < min(r.Nodes[node].End, node+maxBylineNodes); inner++ {
			if r.Nodes[inner].Flags&walk.HasMicrodata != 0 && hasToken(r.Attr(inner, "itemprop"), "name") {
				node = inner
				break
			}
		}
		if name := personName(r.Attr(node, "content")); name != "" {
			return name
		}
		return personName(r.smallText(node))
	}
	return ""
}

// authorInByline looks near the title for words such as "by" before a name.
func (r *reader) authorInByline() string { return r.firstByline(r.nearTitle()) }

// authorInCredit looks further down for a line such as "Written by".
func (r *reader) authorInCredit() string {
	return r.firstByline(r.linesThatBegin("written by", "article by", "posted by", "author:", "autor:", "autorin:", "auteur :"))
}

// firstByline returns the first name that one of the blocks announces. It may stand in the block after that one.
func (r *reader) firstByline(blocks iter.Seq2[int, string]) string {
	for i, text := range blocks {
		rest, found := afterBylineWord(text)
		if found && rest == "" && i+1 < len(r.Blocks) {
			rest = r.BlockText(&r.Blocks[i+1])
		}
		if name := personName(rest); looksLikeName(name) {
			return name
		}
	}
	return ""
}

// authorInMarkup takes the first element that is named or linked as an author.
func (r *reader) authorInMarkup() string {
	for node := range r.elements() {
		if n := &r.Nodes[node]; n.Size == 0 || n.Size > maxByline || !r.marksAuthor(node) {
			continue
		}
		// A box may also hold a portrait, a role and a date, so go down to the name.
		for inner := node + 1; inner < min(r.Nodes[node].End, node+maxBylineNodes); inner++ {
			isElementWithText := r.Nodes[inner].Tag != walk.Text && r.Nodes[inner].Size > 1
			if isElementWithText && (r.marksAuthor(inner) || r.hints(inner).has(hintName)) {
				node = inner
			}
		}
		if name := personName(r.smallText(node)); looksLikeName(name) {
			return name
		}
	}
	return ""
}

// marksAuthor recognizes class="author-name", but not class="author-bio", and a link to a profile.
func (r *reader) marksAuthor(node int32) bool {
	const maxLinkText = 40 // bytes
	if hints := r.hints(node); hints.has(hintAuthor) {
		return hints.has(hintName) || !hints.has(hintNotName)
	}
	if n := &r.Nodes[node]; n.Tag != walk.A || n.Size > maxLinkText {
		return false
	}
	if !containsAny(r.Source(node), "aut", "user", "/u/", "/members/", "/profile/") {
		return false // the usual answer, without parsing attributes
	}
	return hasToken(r.Attr(node, "rel"), "author") || containsAny(r.Attr(node, "href"),
		"/author/", "/authors/", "/autor/", "/autoren/", "/auteur/", "/user/", "/users/", "/u/", "/members/", "/profile/", "user?id=")
}
