package meta

import (
	"strings"
	"unicode"

	"textmill/corpus/internal/read/html/walk"
)

// A tag is a meta element with a name, which is in lower case.
type tag struct {
	name string
	node int32
}

type tags struct {
	page *walk.Page
	list []tag
}

// Pragmas share the list with names, under this prefix.
const pragma = "http-equiv:"

func readTags(p *walk.Page) tags {
	t := tags{p, make([]tag, 0, len(p.Metas))}
	for _, node := range p.Metas {
		name := p.Attr(node, "name")
		if name != "" {
			t.list = append(t.list, tag{strings.ToLower(strings.TrimSpace(name)), node})
		}
		if property := p.Attr(node, "property"); property != "" {
			t.list = append(t.list, tag{strings.ToLower(property), node})
		} else if name == "" {
			t.list = append(t.list, tag{pragma + strings.ToLower(p.Attr(node, "http-equiv")), node})
		}
	}
	return t
}

func (t tags) content(tag tag) string { return strings.TrimSpace(t.page.Attr(tag.node, "content")) }

// all returns the contents of the tags with a name.
func (t tags) all(name string) (contents []string) {
	for _, tag := range t.list {
		if tag.name == name {
			if content := t.content(tag); content != "" {
				contents = append(contents, content)
			}
		}
	}
	return contents
}

func (t tags) first(name string) string {
	if contents := t.all(name); contents != nil {
		return contents[0]
	}
	return ""
}

// hasToken looks for a word, in any case, in a list parted by spaces, commas or semicolons.
func hasToken(list, token string) bool {
	for field := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) }) {
		if strings.EqualFold(field, token) {
			return true
		}
	}
	return false
}

func (r *reader) robots() (optOut string, noFollow bool) {
	for _, tag := range r.tags.list {
		switch tag.name {
		case "robots", "textmill":
			directives := r.tags.content(tag)
			if hasToken(directives, "noai") {
				optOut = "noai in a robots meta tag"
			}
			noFollow = noFollow || hasToken(directives, "nofollow") || hasNone(directives)
		case "tdm-reservation":
			if r.tags.content(tag) == "1" {
				optOut = "a tdm-reservation meta tag"
			}
		}
	}
	return optOut, noFollow
}

// hasNone tells the directive "none" from the value in "max-image-preview: none".
func hasNone(directives string) bool {
	for directive := range strings.SplitSeq(directives, ",") {
		if strings.EqualFold(strings.TrimSpace(directive), "none") {
			return true
		}
	}
	return false
}

// refresh returns the target of the first valid meta refresh, if that is instant and leads elsewhere.
func (r *reader) refresh(address string) string {
	tried := 0
	for _, tag := range r.tags.list {
		if tag.name != pragma+"refresh" {
			continue
		}
		if tried++; tried > 8 {
			break
		}
		instant, target, ok := parseRefresh(r.tags.content(tag))
		if !ok || r.inside(tag.node, walk.Noscript, walk.Template) {
			continue
		}
		target = r.resolve(address, target)
		if page, _, _ := strings.Cut(target, "#"); instant && page != "" && page != address && hasWebScheme(target) {
			return target
		}
		break
	}
	return ""
}

// hasWebScheme accepts http, https and relative references.
func hasWebScheme(reference string) bool {
	scheme, _, found := strings.Cut(reference, ":")
	return !found || strings.ContainsAny(scheme, "/?#") || strings.EqualFold(scheme, "http") || strings.EqualFold(scheme, "https")
}

// parseRefresh follows the shared declarative refresh steps of HTML §4.2.5.3.
func parseRefresh(content string) (instant bool, target string, ok bool) {
	const space, digits = " \t\n\f\r", "0123456789"
	content = strings.TrimLeft(content, space)
	rest := strings.TrimLeft(content, digits)
	seconds := content[:len(content)-len(rest)]
	if seconds == "" && !strings.HasPrefix(rest, ".") {
		return false, "", false
	}
	instant = strings.Trim(seconds, "0") == ""
	if rest = strings.TrimLeft(rest, digits+"."); rest != "" && !strings.ContainsAny(rest[:1], ";,"+space) {
		return false, "", false
	}
	if rest = strings.TrimLeft(rest, space); rest != "" && (rest[0] == ';' || rest[0] == ',') {
		rest = strings.TrimLeft(rest[1:], space)
	}
	if len(rest) > 3 && strings.EqualFold(rest[:3], "url") {
		if value, found := strings.CutPrefix(strings.TrimLeft(rest[3:], space), "="); found {
			rest = strings.TrimLeft(value, space)
		}
	}
	if rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		rest, _, _ = strings.Cut(rest[1:], rest[:1])
	}
	return instant, rest, true
}

// maxClimb bounds a search through an element's ancestors.
const maxClimb = 24

// inside reports whether a node lies in an element with one of the tags.
func (r *reader) inside(node int32, tags ...walk.Tag) bool {
	for range maxClimb {
		if node = r.Nodes[node].Parent; node < 0 {
			break
		}
		for _, tag := range tags {
			if r.Nodes[node].Tag == tag {
				return true
			}
		}
	}
	return false
}
