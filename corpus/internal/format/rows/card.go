package rows

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"textmill/internal/printable"
)

// CardInfo is what a dataset card says about a folder of shards.
type CardInfo struct {
	Tally
	Schema  Schema
	Files   map[string][]string // from a split to its shards, named relative to the card
	Options map[string]string   // from a flag's name to its value; "format" says how text shards load
	Rejects map[string]int      // by reason
	Version string
}

// Card returns the README.md of a folder of shards. Its front matter tells
// Hugging Face datasets the splits and the types, so that it has to guess neither.
func Card(info CardInfo) []byte {
	head, body := card{CardInfo: info}, card{CardInfo: info}
	body.body()
	head.frontMatter(crc32.ChecksumIEEE(body.out.Bytes()))
	return append(head.out.Bytes(), body.out.Bytes()...)
}

// cardOpening starts every card.
const cardOpening = "---\ntags:\n- textmill\n"

// IsCard reports whether a README.md was written by Card.
func IsCard(readme []byte) bool { return bytes.HasPrefix(readme, []byte(cardOpening)) }

type card struct {
	CardInfo
	out bytes.Buffer
}

func (c *card) printf(format string, args ...any) { fmt.Fprintf(&c.out, format, args...) }

// splits returns those that hold documents, the largest first: datasets refuses an empty one.
func (c *card) splits() []string {
	names := ranked(c.Files, func(split string) int { return c.Splits[split].Documents })
	return slices.DeleteFunc(names, func(split string) bool { return len(c.Files[split]) == 0 })
}

func (c *card) languages() []string {
	return ranked(c.Languages, func(language string) int { return c.Languages[language].Documents })
}

func ranked[V any](m map[string]V, size func(string) int) []string {
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int { return cmp.Or(size(b)-size(a), cmp.Compare(a, b)) })
}

// shardsAre reports whether the shards have the extension, perhaps before that of a compression.
func (c *card) shardsAre(extension string) bool {
	splits := c.splits()
	return len(splits) > 0 && strings.Contains(c.Files[splits[0]][0]+".", extension+".")
}

// frontMatter quotes names with %+q, whose escapes mean the same in YAML 1.2 §5.7.
func (c *card) frontMatter(revision uint32) {
	c.printf(cardOpening)
	if codes := slices.DeleteFunc(c.languages(), isNoLanguageCode); len(codes) > 0 {
		c.printf("language:\n")
		for _, code := range codes {
			c.printf("- %+q\n", code)
		}
	}
	if splits := c.splits(); len(splits) > 0 {
		// datasets keys its cache by the folder's name and the front matter, not by the
		// shards. Without a revision it would go on serving a corpus that has since changed.
		c.printf("configs:\n- config_name: default\n  description: revision %08x\n  data_files:\n", revision)
		for _, split := range splits {
			c.printf("  - split: %+q\n    path:\n", split)
			for _, name := range c.Files[split] {
				c.printf("    - %+q\n", name)
			}
		}
		if c.shardsAre(".txt") && c.Options["format"] != "lines" {
			c.printf("  sample_by: paragraph\n")
		}
		if c.shardsAre(".jsonl") && len(c.Schema.Fields) > 0 { // Parquet carries its own types
			c.printf("dataset_info:\n  features:\n")
			c.features(c.Schema.Fields, "  ")
		}
	}
	c.printf("---\n")
}

func isNoLanguageCode(s string) bool {
	return len(s) < 2 || len(s) > 3 || strings.ContainsFunc(s, func(r rune) bool { return r < 'a' || r > 'z' })
}

func (c *card) features(fields []Field, indent string) {
	for _, f := range fields {
		c.printf("%s- name: %+q\n", indent, f.Name)
		c.feature(f, indent+"  ")
	}
}

func (c *card) feature(f Field, indent string) {
	switch stored := f.stored(); {
	case stored == kindList:
		c.printf("%slist:\n", indent)
		c.feature(f.Fields[0], indent+"  ")
	case stored == kindObject:
		c.printf("%sstruct:\n", indent)
		c.features(f.Fields, indent)
	case f.Kind == kindDate:
		// Declared as a string, a date is first parsed and then printed with " 00:00:00".
		// Only the type json hands it back as it was written.
		c.printf("%sdtype: json\n", indent)
	default:
		c.printf("%sdtype: %s\n", indent, typeName(f))
	}
}

func typeName(f Field) string {
	switch f.stored() {
	case kindLong:
		return "int64"
	case kindFloat:
		return "float64"
	case kindList:
		return "list of " + typeName(f.Fields[0])
	}
	return string(f.stored())
}

func (c *card) body() {
	total := c.Total()
	c.printf("\n# Text corpus\n\nDocuments: %d. Words: %d. Made with %s.\n", total.Documents, total.Words, code(strings.TrimSpace("textmill "+c.Version)))
	c.printf("\n```python\nimport datasets\n\ncorpus = datasets.load_dataset(\"path/to/this/folder\")\n```\n")
	c.table("Splits", c.splits(), []string{"Split", "Documents", "Words", "Shards"}, func(split string) []any {
		return []any{c.Splits[split].Documents, c.Splits[split].Words, len(c.Files[split])}
	})
	c.table("Languages", c.languages(), []string{"Language", "Documents", "Words"}, func(language string) []any {
		return []any{c.Languages[language].Documents, c.Languages[language].Words}
	})
	if !c.shardsAre(".txt") {
		var keys []string
		for _, f := range c.Schema.Fields {
			keys = append(keys, f.Name)
		}
		c.table("Keys", keys, []string{"Key", "Type"}, func(key string) []any {
			return []any{typeName(c.Schema.Fields[indexOf(c.Schema.Fields, key, 0)])}
		})
	}
	reasons := ranked(c.Rejects, func(reason string) int { return c.Rejects[reason] })
	c.table("Inputs left out", reasons, []string{"Reason", "Inputs"}, func(reason string) []any {
		return []any{c.Rejects[reason]}
	})
	c.table("Options", slices.Sorted(maps.Keys(c.Options)), []string{"Option", "Value"}, func(flag string) []any {
		return []any{code(c.Options[flag])}
	})
}

// table writes a section with a row for each name, unless there is none.
func (c *card) table(title string, names, header []string, cells func(name string) []any) {
	if len(names) == 0 {
		return
	}
	c.printf("\n## %s\n\n| %s |\n|%s\n", title, strings.Join(header, " | "), strings.Repeat("---|", len(header)))
	for _, name := range names {
		c.printf("| %s |", code(name))
		for _, cell := range cells(name) {
			c.printf(" %v |", cell)
		}
		c.printf("\n")
	}
}

// code makes untrusted text a Markdown code span. What could end the span or
// the table cell, or open a tag in a lenient renderer, is spelled out.
func code(s string) string {
	if strings.TrimSpace(s) == "" {
		s = strconv.Quote(s)
	}
	return "`" + strings.NewReplacer("`", `\x60`, "|", `\x7c`, "<", `\x3c`).Replace(printable.Line(s)) + "`"
}
