package meta

import (
	"strings"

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

// pragmaPrefix marks the name of a tag that has only http-equiv.
const pragmaPrefix = "http-equiv:"

// readTags lists a page's meta elements. One with both a name and a property is listed under each.
func readTags(p *walk.Page) tags {
	list := make([]tag, 0, len(p.Metas))
	for _, node := range p.Metas {
		name := p.Attr(node, "name")
		if name != "" {
			list = append(list, tag{strings.ToLower(strings.TrimSpace(name)), node})
		}
		if property := p.Attr(node, "property"); property != "" {
			list = append(list, tag{strings.ToLower(property), node})
		} else if name == "" {
			list = append(list, tag{pragmaPrefix + strings.ToLower(p.Attr(node, "http-equiv")), node})
		}
	}
	return tags{p, list}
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

// robots returns what the page asks of robots: see [Facts].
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
	const maxTries = 8
	tries := 0
	for _, tag := range r.tags.list {
		if tag.name != pragmaPrefix+"refresh" || tries == maxTries {
			continue
		}
		tries++
		instant, target, ok := parseRefresh(r.tags.content(tag))
		if !ok || r.inside(tag.node, walk.Noscript, walk.Template) {
			continue
		}
		target = r.resolve(address, target)
		page, _, _ := strings.Cut(target, "#")
		leadsElsewhere := page != "" && page != address
		if instant && leadsElsewhere && hasWebScheme(target) {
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

// parseRefresh reads a value such as "0; url='next'", by the shared declarative refresh steps of HTML §4.2.5.3.
func parseRefresh(content string) (instant bool, target string, ok bool) {
	const space, digits = " \t\n\f\r", "0123456789"
	content = strings.TrimLeft(content, space)
	rest := strings.TrimLeft(content, digits)
	seconds := content[:len(content)-len(rest)]
	if seconds == "" && !strings.HasPrefix(rest, ".") {
		return false, "", false
	}
	rest = strings.TrimLeft(rest, digits+".") // A fraction is ignored.
	if rest != "" && !startsWithOneOf(rest, ";,"+space) {
		return false, "", false
	}
	rest = strings.TrimLeft(rest, space)
	if startsWithOneOf(rest, ";,") {
		rest = strings.TrimLeft(rest[1:], space)
	}
	if strings.EqualFold(truncate(rest, len("url")), "url") {
		if value, found := strings.CutPrefix(strings.TrimLeft(rest[len("url"):], space), "="); found {
			rest = strings.TrimLeft(value, space)
		}
	}
	if startsWithOneOf(rest, `"'`) {
		quote := rest[:1]
		rest, _, _ = strings.Cut(rest[1:], quote)
	}
	return strings.Trim(seconds, "0") == "", rest, true
}

func startsWithOneOf(s, chars string) bool { return strings.ContainsRune(chars, firstRune(s)) }
