package inspect

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"textmill/corpus/internal/doc/segment"
	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/format/rows"
	"textmill/internal/printable"
)

// A Record is a document or a reject, and the place where it was found.
type Record struct {
	File string
	Line int    // from 1; in Parquet, the row
	JSON []byte // the whole record
	Text string // a document's text, or a reject's detail

	row     *rows.Row
	textKey string
	reason  string // of a reject
}

func (r *Record) isReject() bool { return r.reason != "" }

func (r *Record) get(key string) string {
	value, _ := r.row.String(key)
	return value
}

func (r *Record) language() string { return cmp.Or(r.get("language"), r.get("lang")) }

// words counts the text's words. The record's own count is taken only if it is of this text.
func (r *Record) words() int {
	if n, err := strconv.ParseUint(r.get("words"), 10, 31); err == nil && r.textKey == "text" {
		return int(n)
	}
	return segment.CountWords(r.Text)
}

// link returns the record's http or https address, without a password, or "".
func (r *Record) link() string {
	for _, key := range []string{"url", "source"} {
		if url, ok := weburl.Resolve("", r.get(key)); ok {
			scheme, _, host, target := weburl.Split(url)
			return scheme + host + target
		}
	}
	return ""
}

func (r *Record) host() string { return weburl.Host(r.link()) }

// origin returns the best name for where the record came from.
func (r *Record) origin() string { return cmp.Or(r.link(), r.get("source"), r.get("id")) }

func (r *Record) place() string { return fmt.Sprintf("%s:%d", label(r.File), r.Line) }

// facts returns what is known of the record beside its title, origin and text.
func (r *Record) facts() []string {
	const factSize = 100
	var facts []string
	if r.isReject() {
		if attempts, _ := strconv.Atoi(r.get("attempts")); attempts > 0 {
			facts = append(facts, plural(attempts, "attempt"))
		}
		if kept := r.get("duplicate_of"); kept != "" {
			facts = append(facts, "duplicate of "+kept)
		}
	} else {
		facts = []string{plural(r.words(), "word"), r.language(), r.get("date"), r.get("author"), r.get("extractor")}
		if failed := r.row.Strings("failed"); len(failed) > 0 {
			facts = append(facts, "fails "+strings.Join(failed, ", "))
		}
	}
	for i, fact := range facts {
		facts[i] = showLine(fact, factSize)
	}
	return slices.DeleteFunc(facts, func(fact string) bool { return fact == "" })
}

// WriteText writes the record for a person to read. A limit above 0 cuts the text to that many characters.
func (r *Record) WriteText(w io.Writer, limit int) error {
	const ruleWidth, headerSize = 68, 2000
	var out strings.Builder
	fmt.Fprintf(&out, "── %s %s\n", r.place(), strings.Repeat("─", max(2, ruleWidth-len(r.place()))))
	for _, line := range []string{cmp.Or(r.reason, r.get("title")), r.origin(), strings.Join(r.facts(), " · ")} {
		if line != "" {
			fmt.Fprintln(&out, showLine(line, headerSize))
		}
	}
	if !r.isReject() {
		out.WriteByte('\n')
	}
	text := strings.TrimRight(r.Text, "\r\n")
	if limit > 0 && utf8.RuneCountInString(text) > limit {
		text = string([]rune(text)[:limit]) + "…"
	}
	fmt.Fprintf(&out, "%s\n\n", printable.Text(text))
	_, err := io.WriteString(w, out.String())
	return err
}

// WriteJSON writes the record as one line, with all its keys.
func (r *Record) WriteJSON(w io.Writer) error {
	_, err := w.Write(printable.JSON(r.row.Append(nil)))
	return err
}

// clip cuts s to about size bytes. It returns a copy, which does not keep a whole record in memory.
func clip(s string, size int) string {
	if len(s) <= size {
		return strings.Clone(s)
	}
	return s[:runeStart(s, size)] + "…"
}

// runeStart returns the start of the character that holds byte i.
func runeStart(s string, i int) int {
	for i > 0 && i < len(s) && !utf8.RuneStart(s[i]) {
		i--
	}
	return i
}

// showLine and showText make s printable and cut it to about size bytes.
func showLine(s string, size int) string {
	return clip(printable.Line(clip(s, size+utf8.UTFMax)), size)
}
func showText(s string, size int) string {
	return clip(printable.Text(clip(s, size+utf8.UTFMax)), size)
}

func number(n int) string { return humanize.Comma(int64(n)) }

func plural(n int, noun string) string { return english.Plural(n, noun, "") }
