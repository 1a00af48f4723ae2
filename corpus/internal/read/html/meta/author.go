package meta

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"textmill/corpus/internal/read/html/walk"
)

const maxAuthors = 20

func (r *reader) author() string {
	fallback := "" // the site may sign its own articles, but a person is likelier right
	for _, find := range []func() string{r.authorInLinkedData, r.authorInTags, r.authorInMicrodata, r.authorInByline, r.authorInMarkup, r.authorInCredit} {
		switch name := find(); {
		case name == "":
		case !r.isSite(name) && !hasToken("admin administrator", name):
			return name
		case fallback == "":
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
	scholars := r.tags.all("citation_author")
	for i, name := range scholars {
		if family, given, ok := strings.Cut(name, ", "); ok {
			scholars[i] = given + " " + family
		}
	}
	if names := joinNames(scholars); names != "" {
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

func (r *reader) authorInMicrodata() string {
	for node := range r.items("author") {
		for inner := node; inner < min(r.Nodes[node].End, node+60); inner++ {
			if r.Nodes[inner].Flags&walk.HasItem != 0 && hasToken(r.Attr(inner, "itemprop"), "name") {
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
func (r *reader) authorInByline() string {
	for i, text := range r.nearTitle() {
		if name := r.nameAfterBylineWord(i, text); name != "" {
			return name
		}
	}
	return ""
}

// authorInCredit looks further down for a line such as "Written by".
func (r *reader) authorInCredit() string {
	for i, text := range r.linesThatBegin("written by", "article by", "posted by", "author:", "autor:", "autorin:", "auteur :") {
		if name := r.nameAfterBylineWord(i, text); name != "" {
			return name
		}
	}
	return ""
}

// nameAfterBylineWord returns the name that a block announces, which may be in the next one.
func (r *reader) nameAfterBylineWord(block int, text string) string {
	rest, ok := afterBylineWord(text)
	if ok && rest == "" && block+1 < len(r.Blocks) {
		rest = r.BlockText(&r.Blocks[block+1])
	}
	if name := personName(rest); looksLikeName(name) {
		return name
	}
	return ""
}

// authorInMarkup takes the first element that is named or linked as an author.
func (r *reader) authorInMarkup() string {
	for node := range r.elements() {
		if n := &r.Nodes[node]; n.Size == 0 || n.Size > maxByline || !r.marksAuthor(node) {
			continue
		}
		// A box may also hold a portrait, a role and a date.
		for inner := node + 1; inner < min(r.Nodes[node].End, node+60); inner++ {
			if r.Nodes[inner].Tag != walk.Text && r.Nodes[inner].Size > 1 && (r.marksAuthor(inner) || r.hints(inner)&hintName != 0) {
				node = inner
			}
		}
		if name := personName(r.smallText(node)); name != "" && looksLikeName(name) {
			return name
		}
	}
	return ""
}

func (r *reader) marksAuthor(node int32) bool {
	if hints := r.hints(node); hints&hintAuthor != 0 {
		return hints&hintNotName == 0 || hints&hintName != 0
	}
	if n := &r.Nodes[node]; n.Tag != walk.A || n.Size > 40 || !containsAny(r.Source(node), "aut", "user", "/u/", "/members/", "/profile/") {
		return false
	}
	return hasToken(r.Attr(node, "rel"), "author") ||
		containsAny(r.Attr(node, "href"), "/author/", "/authors/", "/autor/", "/autoren/", "/auteur/", "/user/", "/users/", "/u/", "/members/", "/profile/", "user?id=")
}

var bylineWords = sync.OnceValue(func() wordSet {
	return newWordSet(`by|author|authors|von|autor|autorin|autoren|par|auteur|por|autora|autore|di|door|av|af|przez|автор|yazar|oleh|penulis
		作者|著者|筆者|記者|记者|글|بقلم|מאת`)
})

// bylineVerbs may stand before "by"; after others, such as "reviewed" or "photo", someone else follows.
var bylineVerbs = sync.OnceValue(func() wordSet {
	return newWordSet(`written|posted|published|words|story|text|article|authored|started|submitted|created|asked|reported|geschrieben|verfasst|veröffentlicht
		erstellt|gepostet|beitrag|artikel|écrit|publié|rédigé|escrito|publicado|postado|scritto|pubblicato|geschreven|skrevet|skriven|ago|am|pm|read|uhr`)
})

// afterBylineWord returns what follows a word that announces an author.
func afterBylineWord(text string) (rest string, ok bool) {
	isGap := func(r rune) bool { return r == ':' || r == '：' || unicode.IsSpace(r) }
	previous := ""
	for rest = text; rest != ""; {
		end := strings.IndexFunc(rest, isGap)
		if end < 0 {
			end = len(rest)
		}
		word := strings.ToLower(rest[:end])
		rest = strings.TrimLeftFunc(rest[end:], isGap)
		if bylineWords()[word] && (bylineVerbs()[previous] || !strings.ContainsFunc(previous, unicode.IsLetter)) {
			return rest, true
		}
		previous = word
	}
	return "", false
}

func joinNames(texts []string) string {
	var names []string
	for _, text := range texts[:min(len(texts), maxAuthors)] {
		if name := personName(text); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

var afterNameWords = sync.OnceValue(func() wordSet {
	return newWordSet(`on|in|at|am|le|el|for|updated|published|posted|last|reviewed|edited|says|said|wrote|follow|share|view|veröffentlicht|aktualisiert|publié`)
})

var notNames = sync.OnceValue(func() wordSet {
	return newWordSet(`author|authors|by|unknown|null|undefined|none|anonymous|guest|name|profile|user|login|log|sign|register|home|about|view|reviewed|edited|updated|photo|more|read|see|all|the author|members`)
})

// personName cuts a byline down to the names in it, or returns "".
func personName(text string) string {
	if text == "" || len(text) > maxByline || containsAny(text, "://", "www.", "{{") {
		return ""
	}
	if rest, ok := afterBylineWord(text); ok {
		text = rest
	}
	if at := strings.IndexAny(text, "|•·⋅(\n—–/»"); at > 0 {
		text = text[:at]
	}
	text, _, _ = strings.Cut(tidy(text), " - ")
	if when, ok := findDate(text, false); ok {
		text = text[:when.from]
	}
	parts := strings.Fields(withoutRole(text))
	for i, part := range parts {
		if i > 0 && afterNameWords()[strings.ToLower(strings.TrimRight(part, ":"))] && part != "El" && part != "Le" || isDigit(part[0]) && len(parts) > 1 {
			parts = parts[:i]
			break
		}
	}
	name := strings.Trim(strings.Join(parts, " "), " ,;:-@")
	if first, _, _ := strings.Cut(strings.ToLower(name), " "); len(parts) > 14 || notNames()[first] && first != "guest" || len(key(name)) < 2 ||
		!strings.ContainsFunc(name, unicode.IsLetter) || strings.Contains(name, "@") {
		return ""
	}
	return name
}

var roleWords = sync.OnceValue(func() wordSet {
	return newWordSet(`editor|writer|reporter|correspondent|contributor|columnist|director|head|manager|founder|ceo|president|officer|specialist|senior|staff
		representative|professor|redakteur|redakteurin|journaliste`)
})

// withoutRole drops a job title that follows a comma.
func withoutRole(text string) string {
	end := 0
	for part := range strings.SplitSeq(text, ",") {
		if end > 0 && slices.ContainsFunc(words(part), func(word string) bool { return roleWords()[word] }) {
			return text[:end-1]
		}
		end += len(part) + 1
	}
	return text
}

// looksLikeName tells "by Ana Silva" from "by the way, it rained".
func looksLikeName(name string) bool {
	lower, parts := 0, strings.Fields(name)
	for _, part := range parts {
		if unicode.IsLower(firstRune(part)) && !hasToken("and und et y e de del da van von der la the", part) {
			lower++
		}
	}
	return lower == 0 || len(parts) == 1 && !strings.HasSuffix(name, ".")
}
