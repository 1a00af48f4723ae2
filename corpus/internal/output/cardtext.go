package output

import (
	"bytes"
	"cmp"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/internal/printable"
)

// cardOpening starts every card.
const cardOpening = "---\ntags:\n- textmill\n"

// cardText returns a dataset card. Its front matter tells Hugging Face
// datasets the splits and the types, so that it has to guess neither.
func (o Options) cardText(totals Totals, files map[string][]string) []byte {
	c := card{options: o, totals: totals, files: files}
	c.languages = largestFirst(totals.Kept.Languages, func(language string) int { return totals.Kept.Languages[language].Documents })
	c.splits = largestFirst(files, func(split string) int { return totals.Kept.Splits[split].Documents })
	c.splits = slices.DeleteFunc(c.splits, func(split string) bool { return len(files[split]) == 0 }) // datasets refuses an empty one.
	head, body := c, c
	body.writeBody()
	head.writeFrontMatter(crc32.ChecksumIEEE(body.out.Bytes()))
	return slices.Concat(head.out.Bytes(), []byte("---\n"), body.out.Bytes())
}

type card struct {
	options           Options
	totals            Totals
	files             map[string][]string
	splits, languages []string
	out               bytes.Buffer
}

func (c *card) printf(format string, args ...any) { fmt.Fprintf(&c.out, format, args...) }

func largestFirst[V any](m map[string]V, size func(key string) int) []string {
	return slices.SortedFunc(maps.Keys(m), func(a, b string) int { return cmp.Or(size(b)-size(a), cmp.Compare(a, b)) })
}

// writeFrontMatter quotes names with %+q, whose escapes mean the same in YAML 1.2 §5.7.
func (c *card) writeFrontMatter(revision uint32) {
	c.printf(cardOpening)
	if codes := slices.DeleteFunc(slices.Clone(c.languages), isNoLanguageCode); len(codes) > 0 {
		c.printf("language:\n")
		for _, code := range codes {
			c.printf("- %+q\n", code)
		}
	}
	if len(c.splits) == 0 {
		return
	}
	// datasets keys its cache by the folder's name and the front matter, not by the
	// shards. Without a revision it would go on serving a corpus that has since changed.
	c.printf("configs:\n- config_name: default\n  description: revision %08x\n  data_files:\n", revision)
	for _, split := range c.splits {
		c.printf("  - split: %+q\n    path:\n", split)
		for _, name := range c.files[split] {
			c.printf("    - %+q\n", name)
		}
	}
	format := c.options.Layout.format()
	if format.SampleBy != "" {
		c.printf("  sample_by: %s\n", format.SampleBy)
	}
	needsTypes := format.HasKeys && format.Table == nil // A table carries its own.
	if needsTypes && len(c.options.Schema.Fields) > 0 {
		c.printf("dataset_info:\n  features:\n")
		c.writeFeatures(c.options.Schema.Fields, "  ")
	}
}

func isNoLanguageCode(s string) bool {
	return len(s) < 2 || len(s) > 3 || strings.ContainsFunc(s, func(r rune) bool { return r < 'a' || r > 'z' })
}

func (c *card) writeFeatures(fields []rows.Field, indent string) {
	for _, f := range fields {
		c.printf("%s- name: %+q\n", indent, f.Name)
		c.writeType(f, indent+"  ")
	}
}

func (c *card) writeType(f rows.Field, indent string) {
	switch {
	case f.Stored() == rows.KindList:
		c.printf("%slist:\n", indent)
		c.writeType(f.Fields[0], indent+"  ")
	case f.Stored() == rows.KindObject:
		c.printf("%sstruct:\n", indent)
		c.writeFeatures(f.Fields, indent)
	case f.Kind == rows.KindDate:
		// Declared as a string, a date is first parsed and then printed with " 00:00:00".
		// Only the type json hands it back as it was written.
		c.printf("%sdtype: json\n", indent)
	default:
		c.printf("%sdtype: %s\n", indent, typeName(f))
	}
}

func typeName(f rows.Field) string {
	switch f.Stored() {
	case rows.KindLong:
		return "int64"
	case rows.KindFloat:
		return "float64"
	case rows.KindList:
		return "list of " + typeName(f.Fields[0])
	}
	return string(f.Stored())
}

func (c *card) writeBody() {
	kept, rejects, pinned := c.totals.Kept, c.totals.Rejects, c.options.Pinned
	program := codeSpan(strings.TrimSpace("textmill " + c.options.Version))
	c.printf("\n# Text corpus\n\nDocuments: %d. Words: %d. Made with %s.\n", kept.Total().Documents, kept.Total().Words, program)
	c.printf("\n```python\nimport datasets\n\ncorpus = datasets.load_dataset(\"path/to/this/folder\")\n```\n")
	c.writeTable("Splits", "Split | Documents | Words | Shards", c.splits, func(split string) string {
		return fmt.Sprintf("%d | %d | %d", kept.Splits[split].Documents, kept.Splits[split].Words, len(c.files[split]))
	})
	c.writeTable("Languages", "Language | Documents | Words", c.languages, func(language string) string {
		return fmt.Sprintf("%d | %d", kept.Languages[language].Documents, kept.Languages[language].Words)
	})
	if c.options.Layout.format().HasKeys {
		c.writeKeys(c.options.Schema.Fields, c.options.Columns)
	}
	reasons := largestFirst(rejects, func(reason string) int { return rejects[reason] })
	c.writeTable("Inputs left out", "Reason | Inputs", reasons, func(reason string) string { return strconv.Itoa(rejects[reason]) })
	c.writeTable("Options", "Option | Value", slices.Sorted(maps.Keys(pinned)), func(flag string) string { return codeSpan(pinned[flag]) })
}

// writeKeys lists the keys of a record. Those of a foreign corpus have no meaning that we know.
func (c *card) writeKeys(fields []rows.Field, columns []doc.Column) {
	var keys []string
	types, meanings := map[string]string{}, map[string]string{}
	for _, f := range fields {
		keys = append(keys, f.Name)
		types[f.Name] = typeName(f)
	}
	if len(columns) == 0 {
		c.writeTable("Keys", "Key | Type", keys, func(key string) string { return types[key] })
		return
	}
	for _, column := range columns {
		meanings[column.Name] = strings.NewReplacer("|", `\|`, "<", "&lt;").Replace(printable.Line(column.Meaning))
	}
	c.writeTable("Keys", "Key | Type | Meaning", keys, func(key string) string { return types[key] + " | " + meanings[key] })
}

// writeTable writes a section with a row for each name, unless there is none.
func (c *card) writeTable(title, header string, names []string, otherCells func(name string) string) {
	if len(names) == 0 {
		return
	}
	c.printf("\n## %s\n\n| %s |\n|%s\n", title, header, strings.Repeat("---|", strings.Count(header, "|")+1))
	for _, name := range names {
		c.printf("| %s | %s |\n", codeSpan(name), otherCells(name))
	}
}

// codeSpan makes untrusted text a Markdown code span. What could end the span or
// the table cell, or open a tag in a lenient renderer, is spelled out.
func codeSpan(s string) string {
	if strings.TrimSpace(s) == "" {
		s = strconv.Quote(s)
	}
	return "`" + strings.NewReplacer("`", `\x60`, "|", `\x7c`, "<", `\x3c`).Replace(printable.Line(s)) + "`"
}
