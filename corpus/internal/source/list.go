package source

import (
	"fmt"
	"io"
	"iter"
	"strings"

	"textmill/corpus/internal/charset"
	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/source/unpack"
)

const (
	sampleLines = 200     // that decide a list's form
	sampleSize  = 1 << 20 // or fewer, once they have this many bytes
	maxSource   = 200     // bytes of a bad line that its reject repeats
)

// A list is a text file that names URLs or archives.
type list struct {
	options  *Options
	name     string
	identity string // what keys know it by
	base     string // of relative archive paths
	fetched  bool   // from the web, so it may not name what only the user's keys can reach
}

// An entry is where a list should have a URL. If fault is set, text is the line that has none.
type entry struct {
	line  int
	text  string
	fault string
}

// open settles the list's form from its first lines.
func (l *list) open(r io.Reader) (iter.Seq2[Input, error], error) {
	plain, err := unpack.NewReader(r)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", l.name, err)
	}
	text := &lines{r: charset.NewReader(plain, headSize)}
	entries, err := l.entries(text)
	if err != nil {
		return nil, fmt.Errorf("%s %w", l.name, err)
	}
	return func(yield func(Input, error) bool) {
		defer plain.Close()
		for entry := range entries {
			if !yield(l.input(entry), nil) {
				return
			}
		}
		if err := text.failure(); err != nil {
			yield(Input{}, fmt.Errorf("reading %s after line %d: %w", l.name, text.number, err))
		}
	}, nil
}

func (l *list) entries(text *lines) (iter.Seq[entry], error) {
	head, _ := peek(text.r, startsWithEntry) // An error comes again, after the lines before it.
	if start := skipComments(string(head)); startsJSON(start) {
		return jsonEntries(text, start, l.options.Column), nil
	}
	if l.identity == pipeIdentity && startsWithEntry(head) {
		return plainEntries(text), nil // The next lines may not be written yet.
	}
	for i, size := 0, 0; i < sampleLines && size < sampleSize; i++ {
		next, _ := text.at(i)
		size += len(next.text)
	}
	sample := text.ahead
	table, err := findTable(sample, l.name, l.options.Column)
	if err != nil {
		return nil, err
	}
	if table != nil {
		return table.entries(text), nil
	}
	if l.base == "" && onlyRelativeArchives(sample) {
		return nil, errNoBase
	}
	text.drop(l.headerLines(sample))
	return plainEntries(text), nil
}

// headerLines counts the lines, up to the name of the only column, that come before the first URL.
func (l *list) headerLines(sample []line) int {
	isSheet, header := isTableFile(l.name), 0
	for i, line := range sample {
		text := strings.Trim(line.text, "\"' "+separators)
		switch {
		case isBlank(text) || isComment(text):
		case mayBeURL(urlsIn(line.text)[0]) || isArchivePath(text):
			return header
		case namesURLs(text, l.options.Column):
			return i + 1
		case isSheet:
			header = i + 1
		}
	}
	return 0
}

func plainEntries(text *lines) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for line, ok := text.at(0); ok; line, ok = text.at(0) {
			text.drop(1)
			if isBlank(strings.Trim(line.text, separators+`"`)) || isComment(line.text) {
				continue
			}
			if !line.yieldURLs(strings.TrimRight(line.text, ",; "), yield) {
				return
			}
		}
	}
}

// yieldURLs yields an entry for each URL in text, which is the line or a cell of it.
func (l line) yieldURLs(text string, yield func(entry) bool) bool {
	if l.long {
		return yield(l.tooLong())
	}
	for _, url := range urlsIn(text) {
		found := entry{line: l.number, text: url}
		if space := strings.IndexAny(url, " \t\n"); space > 0 && strings.Contains(url[space:], "://") {
			found.fault = "a URL stands among other words; give it a line or a column of its own"
		}
		if !yield(found) {
			return false
		}
	}
	return true
}

func (l line) tooLong() entry { return entry{l.number, l.text, "longer than 64 KiB"} }

func (l *list) input(e entry) Input {
	text := strings.TrimSpace(e.text)
	if e.fault == "" {
		ref, err := l.options.parseURL(text)
		if err == nil {
			return urlInput(ref)
		}
		if e.fault = err.Error(); isArchivePath(text) {
			var input Input
			if input, e.fault = l.archive(text); e.fault == "" {
				return input
			}
		}
	}
	source := text
	if len(source) > maxSource {
		source = strings.ToValidUTF8(source[:maxSource], "") + "..."
	}
	if source == "" {
		source = fmt.Sprintf("%s:%d", l.name, e.line)
	}
	return badInput(doc.KeyOf("bad", l.identity, text), source, "%s, line %d: %s", l.name, e.line, e.fault)
}

// isURL reports whether text is a URL with its scheme.
func isURL(text string) bool {
	if !strings.Contains(text, "://") {
		return false
	}
	ref, err := weburl.Parse(text)
	return err == nil && !ref.Guess
}

func mayBeURL(text string) bool {
	_, err := weburl.Parse(weburl.FromFeedScheme(text, "http"))
	return err == nil
}

// skipComments returns text from its first line with content.
func skipComments(text string) string {
	for {
		if text = strings.TrimSpace(text); !strings.HasPrefix(text, "#") && !strings.HasPrefix(text, "// ") && !strings.HasPrefix(text, "```") {
			return text
		}
		end := strings.IndexAny(text, "\r\n")
		if end < 0 {
			return ""
		}
		text = text[end:]
	}
}
