package source

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/source/feed"
	"textmill/corpus/internal/source/unpack"
	"textmill/internal/filetype"
)

const maxSource = 200 // bytes of a bad line that its reject repeats

var (
	errTooLong     = errors.New("longer than 64 KiB")
	errAmongWords  = errors.New("a URL stands among other words; give it a line or a column of its own")
	errUndecodable = errors.New("some bytes are not in the encoding of the rest of the list; save it as UTF-8")
)

// A list is a text file that names URLs or archives.
type list struct {
	options  *Options
	name     string
	identity string // stands for the list in the keys of its rejects
	base     string // of relative archive paths
	fetched  bool   // from the web, so it may not name what only the user's credentials can reach
}

// An entry is where a list should have a URL. If fault is set, text is the line that has none.
type entry struct {
	line  int
	text  string
	fault error
}

// open checks the start of a list, and returns its inputs.
func (l list) open(r io.Reader, format string) (inputSeq, error) {
	if format == outline {
		return l.openOutline(r)
	}
	unpacked, err := unpack.NewReader(r)
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", l.name, err)
	}
	raw := bufio.NewReaderSize(unpacked, headSize)
	head, _ := peek(raw, l.streams) // An error comes again, after the lines before it.
	found := filetype.Sniff(head)
	text := &lines{r: bufio.NewReaderSize(found.NewReader(raw), headSize)}
	start, _ := found.Decode(head)
	entries, err := l.entries(text, start)
	if err != nil {
		return nil, fmt.Errorf("%s %w", l.name, err)
	}
	return func(yield func(Input, error) bool) {
		for entry := range entries {
			if entry.fault == nil && found.Misread(entry.text) {
				entry.fault = errUndecodable
			}
			if !yield(l.input(entry), nil) {
				return
			}
		}
		if err := text.failure(); err != nil {
			yield(Input{}, fmt.Errorf("reading %s after line %d: %w", l.name, text.number, err))
		}
	}, nil
}

// streams reports whether a list is read without looking further ahead, since its next lines may not be written yet.
func (l list) streams(head []byte) bool { return l.identity == pipeIdentity && startsWithEntry(head) }

// openOutline reads an OPML or bookmarks file.
func (l list) openOutline(r io.Reader) (inputSeq, error) {
	body, err := unpack.ReadAll(nil, r, feed.MaxSize)
	if errors.Is(err, unpack.ErrTooLarge) {
		return nil, fmt.Errorf("%s: an OPML file may have 50 MiB; split it", l.name)
	} else if err != nil {
		return nil, fmt.Errorf("reading %s: %w", l.name, err)
	}
	return func(yield func(Input, error) bool) {
		links := feed.Parse(body, "")
		for _, link := range links.Unusable {
			key := doc.KeyOf("bad", l.identity, link)
			if !yield(badInput(key, link, "%s: not an http or https URL in the file's encoding", l.name), nil) {
				return
			}
		}
		for _, page := range links.Pages {
			if !yield(urlInput(doc.Ref{Source: page.URL, URL: page.URL}), nil) {
				return
			}
		}
	}, nil
}

// entries settles the list's form from its first lines.
func (l list) entries(text *lines, head []byte) (iter.Seq[entry], error) {
	if start := skipComments(string(head)); startsJSON(start) {
		return jsonEntries(text, start, l.options.Column), nil
	}
	if l.streams(head) {
		return plainEntries(text), nil
	}
	sample := text.sample()
	table, err := findTable(sample, l.name, l.options.Column)
	switch {
	case err != nil:
		return nil, err
	case table != nil:
		return table.entries(text), nil
	case l.base == "" && onlyRelativeArchives(sample):
		return nil, errNoBase
	}
	text.drop(l.headerLines(sample))
	return plainEntries(text), nil
}

// headerLines counts the lines, up to the name of the only column, that come before the first URL.
func (l list) headerLines(sample []line) (count int) {
	for i, line := range sample {
		text := strings.Trim(line.text, "\"' "+separators)
		switch {
		case isBlank(text) || isComment(text):
			continue
		case holdsURL(line.text) || isArchivePath(text):
			return count
		case namesURLs(text, l.options.Column):
			return i + 1
		case isTableFile(l.name):
			count = i + 1
		}
	}
	return 0
}

func plainEntries(text *lines) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for line := range text.all {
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
		return yield(entry{l.number, l.text, errTooLong})
	}
	for _, url := range urlsIn(text) {
		found := entry{line: l.number, text: url}
		if space := strings.IndexAny(url, " \t\n"); space > 0 && strings.Contains(url[space:], "://") {
			found.fault = errAmongWords
		}
		if !yield(found) {
			return false
		}
	}
	return true
}

func (l list) input(e entry) Input {
	text := strings.TrimSpace(e.text)
	if e.fault != nil {
		return l.reject(e.line, text, e.fault)
	}
	ref, err := l.options.parseURL(text)
	input := urlInput(ref)
	if err != nil && isArchivePath(text) {
		input, err = l.archiveInput(text)
	}
	if err != nil {
		return l.reject(e.line, text, err)
	}
	return input
}

func (l list) reject(line int, text string, fault error) Input {
	key := doc.KeyOf("bad", l.identity, text)
	if errors.Is(fault, errUndecodable) { // Two lines may differ only in the bytes that were lost.
		key = doc.KeyOf("bad", l.identity, text, strconv.Itoa(line))
	}
	source := text
	if len(source) > maxSource {
		source = strings.ToValidUTF8(source[:maxSource], "") + "..."
	}
	if source == "" {
		source = fmt.Sprintf("%s:%d", l.name, line)
	}
	return badInput(key, source, "%s, line %d: %v", l.name, line, fault)
}
