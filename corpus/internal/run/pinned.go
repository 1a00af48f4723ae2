package run

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"textmill/corpus/internal/doc"
)

// pinned returns the options that decide what the corpus holds, by flag: all that Config does not
// tag pin:"-". A journal stores them, and a resume must repeat them. An option that is off is
// left out, so a new one does not stand in the way of an old journal.
func (p *Plan) pinned() map[string]string {
	options := map[string]string{"command": "build"}
	for field, value := range reflect.ValueOf(p.Config).Fields() {
		if flag := cmp.Or(field.Tag.Get("pin"), flagName(field.Name)); flag != "-" && !value.IsZero() {
			options[flag] = spell(value.Interface())
		}
	}

	// Files may move, and a dataset card shows these values, so none is a path.
	options["block-hosts"] = describeHosts(p.BlockedHosts)
	options["against"] = spell(baseNames(p.Against))
	if p.SaveImages != "" {
		options["save-images"] = "true"
	}
	if p.refines {
		options["command"] = "refine"
		delete(options, "extractor")
	} else {
		delete(options, "text-key")
	}
	maps.DeleteFunc(options, func(_, value string) bool { return value == "" })
	return options
}

// flagName turns MinWords into min-words.
func flagName(field string) string {
	var name strings.Builder
	for i, r := range field {
		if i > 0 && unicode.IsUpper(r) && unicode.IsLower(rune(field[i-1])) {
			name.WriteByte('-')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}

// spell writes an option's value as it is typed.
func spell(value any) string {
	switch value := value.(type) {
	case []string:
		return strings.Join(value, ",")
	case map[string]float64:
		var pairs []string
		for _, name := range slices.Sorted(maps.Keys(value)) {
			pairs = append(pairs, fmt.Sprintf("%s=%g", name, value[name]))
		}
		return spell(pairs)
	}
	return fmt.Sprint(value)
}

func baseNames(paths []string) []string {
	var names []string
	for _, path := range paths {
		names = append(names, filepath.Base(path))
	}
	return sortedSet(names)
}

func describeHosts(listed []string) string {
	if len(listed) == 0 {
		return ""
	}
	hosts := sortedSet(listed)
	return fmt.Sprintf("(%d hosts, checksum %.8s)", len(hosts), doc.KeyOf(hosts...))
}
