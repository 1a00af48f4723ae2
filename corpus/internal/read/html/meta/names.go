package meta

import (
	"slices"
	"strings"
	"unicode"
)

const (
	maxAuthors   = 20
	maxNameWords = 14 // of all the names in a byline
)

// bylineWords announce an author.
var bylineWords = newWordSet(`by|author|authors|von|autor|autorin|autoren|par|auteur|por|autora|autore|di|door|av|af|przez|автор
	yazar|oleh|penulis|作者|著者|筆者|記者|记者|글|بقلم|מאת`)

// beforeBylineWords may stand before "by"; after others, such as "reviewed" or "photo", someone else follows.
var beforeBylineWords = newWordSet(`written|posted|published|words|story|text|article|authored|started|submitted|created|asked|reported
	geschrieben|verfasst|veröffentlicht|erstellt|gepostet|beitrag|artikel|écrit|publié|rédigé|escrito|publicado|postado|scritto
	pubblicato|geschreven|skrevet|skriven|ago|am|pm|read|uhr`)

// afterNameWords begin what follows the names in a byline.
var afterNameWords = newWordSet(`on|in|at|am|le|el|for|updated|published|posted|last|reviewed|edited|says|said|wrote|follow|share|view
	veröffentlicht|aktualisiert|publié`)

// notNames begin the placeholders and buttons that stand where a name could.
var notNames = newWordSet(`author|authors|by|unknown|null|undefined|none|anonymous|name|profile|user|login|log|sign|register|home
	about|view|reviewed|edited|updated|photo|more|read|see|all|members`)

// roleWords occur in job titles.
var roleWords = newWordSet(`editor|writer|reporter|correspondent|contributor|columnist|director|head|manager|founder|ceo|president
	officer|specialist|senior|staff|representative|professor|redakteur|redakteurin|journaliste`)

// afterBylineWord returns what follows a word that announces an author: "Ana" for "Posted by Ana".
func afterBylineWord(text string) (rest string, found bool) {
	isGap := func(r rune) bool { return r == ':' || r == '：' || unicode.IsSpace(r) }
	previous := ""
	for rest = text; rest != ""; {
		end := strings.IndexFunc(rest, isGap)
		if end < 0 {
			end = len(rest)
		}
		word := strings.ToLower(rest[:end])
		rest = strings.TrimLeftFunc(rest[end:], isGap)
		if bylineWords()[word] && (beforeBylineWords()[previous] || !hasLetter(previous)) {
			return rest, true
		}
		previous = word
	}
	return "", false
}

// joinNames returns the distinct names in the texts, with commas between them.
func joinNames(texts []string) string {
	var names []string
	for _, text := range texts[:min(len(texts), maxAuthors)] {
		if name := personName(text); name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// personName cuts a byline down to the names in it, or returns "": "Ana Reis" for "By Ana Reis, Editor | 3 May 2020".
func personName(text string) string {
	if text == "" || len(text) > maxByline || containsAny(text, "://", "www.", "{{") {
		return ""
	}
	if rest, found := afterBylineWord(text); found {
		text = rest
	}
	if at := strings.IndexAny(text, "|•·⋅(\n—–/»"); at > 0 {
		text = text[:at]
	}
	text, _, _ = strings.Cut(tidy(text), " - ")
	if date, found := findDate(text, false); found {
		text = text[:date.from]
	}
	parts := nameWords(withoutRole(text))
	name := strings.Trim(strings.Join(parts, " "), " ,;:-@")
	first, _, _ := strings.Cut(strings.ToLower(name), " ")
	isTooShort := len(comparisonKey(name)) < 2 || !hasLetter(name)
	if isTooShort || len(parts) > maxNameWords || notNames()[first] || strings.Contains(name, "@") {
		return ""
	}
	return name
}

// nameWords returns the words of text up to one that ends the names, as in "Ana Reis on Friday" or "Ana Reis 2 hours ago".
func nameWords(text string) []string {
	parts := strings.Fields(text)
	for i, part := range parts {
		isParticle := part == "El" || part == "Le" // Ana Le Goff
		followsName := i > 0 && !isParticle && afterNameWords()[strings.ToLower(strings.TrimRight(part, ":"))]
		isNumber := '0' <= part[0] && part[0] <= '9' && len(parts) > 1 // a word alone may be a user name
		if followsName || isNumber {
			return parts[:i]
		}
	}
	return parts
}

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

// looksLikeName tells "Ana da Silva" and the user name "ana_s" from "the way, it rained".
func looksLikeName(name string) bool {
	parts := strings.Fields(name)
	if len(parts) == 1 && !strings.HasSuffix(name, ".") {
		return true
	}
	isPlainWord := func(word string) bool {
		return startsLower(word) && !hasToken("and und et y e de del da van von der la the", word)
	}
	return name != "" && !slices.ContainsFunc(parts, isPlainWord)
}
