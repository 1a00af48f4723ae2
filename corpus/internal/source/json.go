package source

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

var (
	errNotJSON   = errors.New("not valid JSON")
	errURLArray  = errors.New("an array in place of a URL must hold exactly one")
	errURLObject = errors.New(`the URL is an object; from pandas, save with orient="records"`)

	tolerant = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
)

func startsJSON(text string) bool {
	inner, isArray := strings.CutPrefix(text, "[")
	if !isArray {
		return strings.HasPrefix(text, "{")
	}
	inner = strings.TrimLeft(skipComments(inner), "[ \t\r\n") // The rows may be arrays.
	return inner == "" || hasAnyPrefix(inner, "{", `"`, "]")  // not an IPv6 address, nor a Markdown link
}

// skipComments returns text from its first line with content.
func skipComments(text string) string {
	text = strings.TrimSpace(text)
	for hasAnyPrefix(text, "#", "// ", "```") {
		text = strings.TrimSpace(text[len(firstLine(text)):])
	}
	return text
}

func firstLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// jsonEntries reads JSON lines, an array, an object around an array, or objects one after another.
func jsonEntries(text *lines, head, key string) iter.Seq[entry] {
	depth := itemDepth(head, key)
	first := strings.TrimSpace(firstLine(head))
	isJSONLines := depth == 0 && first != "{" && !strings.Contains(first, "}{")
	items := text.all
	if !isJSONLines {
		items = jsonItems(text, depth)
	}
	return func(yield func(entry) bool) {
		for item := range items {
			if skipComments(item.text) == "" || isBlank(item.text) {
				continue
			}
			if isJSONLines && !item.long {
				item.text = strings.TrimRight(item.text, ", \t")
			}
			if !yield(jsonEntry(item, key)) {
				return
			}
		}
	}
}

// itemDepth returns how many brackets are open around the items that hold the URLs.
func itemDepth(head, key string) (found int) {
	if head[0] == '[' {
		return 1
	}
	decoder := jsontext.NewDecoder(strings.NewReader(head), tolerant)
	isArray := func(depth int) bool {
		kind, _ := decoder.StackIndex(depth)
		return kind == '['
	}
	for {
		token, err := decoder.ReadToken()
		depth := decoder.StackDepth()
		if err != nil || depth == 0 {
			return found
		}
		if token.Kind() != '"' {
			continue
		}
		_, position := decoder.StackIndex(depth) // Names and values count alike.
		isURLKey := !isArray(depth) && position%2 == 1 && slices.Contains(urlKeys(key), strings.ToLower(token.String()))
		switch {
		case isURLKey && depth == 1 && decoder.PeekKind() != '[':
			return 0 // The object is itself an item.
		case isURLKey && isArray(depth-1):
			found = cmp.Or(found, depth-1)
		case isArray(depth) && mayBeURL(token.String()):
			found = cmp.Or(found, depth)
		}
	}
}

func jsonEntry(item line, key string) entry {
	if item.long {
		return entry{item.number, item.text, errTooLong}
	}
	url, err := urlInJSON(item.text, key)
	if err != nil {
		return entry{item.number, item.text, err}
	}
	return entry{line: item.number, text: url}
}

func urlInJSON(raw, key string) (string, error) {
	var value any
	err := json.Unmarshal([]byte(raw), &value)
	if err != nil {
		value = nil
		err = json.Unmarshal([]byte(strictJSON(raw)), &value, tolerant)
	}
	if err != nil && isURL(raw) {
		return raw, nil
	} else if err != nil {
		return "", errNotJSON
	}
	if object, ok := value.(map[string]any); ok {
		value = lookUp(object, key)
	}
	switch value := value.(type) {
	case string:
		if value != "" {
			return value, nil
		}
	case []any:
		urls := slices.DeleteFunc(value, func(cell any) bool { return !isURL(fmt.Sprint(cell)) })
		if len(urls) != 1 {
			return "", errURLArray
		}
		return fmt.Sprint(urls[0]), nil
	case map[string]any:
		return "", errURLObject
	}
	return "", fmt.Errorf("no URL under the key %q; --column names another", cmp.Or(key, "url"))
}

// laxJSON matches strings, so as to pass over them, and what Python and hand editing add to JSON.
var laxJSON = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(\\.|[^"\\])*"?|NaN|-?Infinity|,\s*[]}]`) })

// strictJSON drops last commas, and turns NaN and Infinity into null.
func strictJSON(raw string) string {
	return laxJSON().ReplaceAllStringFunc(raw, func(match string) string {
		if hasAnyPrefix(match, `"`, ",") {
			return strings.TrimPrefix(match, ",")
		}
		return "null"
	})
}

// lookUp returns the value under the chosen key, or else under the first of urlKeys in any case.
func lookUp(object map[string]any, key string) any {
	if value, ok := object[cmp.Or(key, "url")]; ok {
		return value
	}
	names := slices.Sorted(maps.Keys(object))
	for _, wanted := range urlKeys(key) {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); i >= 0 {
			return object[names[i]]
		}
	}
	return nil
}

func urlKeys(key string) []string {
	if key != "" {
		return []string{strings.ToLower(key)}
	}
	return []string{"url", "link", "href", "uri", "loc"}
}
