package main

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"textmill/internal/filetype"
)

// decode returns input as UTF-8, read in charset or else in the encoding that its start shows.
// It refuses what is not text, and warns once, as soon as it knows, if the text may be wrong.
func decode(cmd *cobra.Command, name string, input io.Reader, charset string) (io.Reader, error) {
	const longestByteOrderMark = 4 // A slow pipe is not waited on for more.
	head := make([]byte, filetype.HeadSize)
	size, err := io.ReadAtLeast(input, head, longestByteOrderMark)
	head = head[:size]
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		input = strings.NewReader("") // A terminal would be read again.
	} else if err != nil {
		return nil, err
	}
	input = io.MultiReader(bytes.NewReader(head), input)

	found := filetype.Type{Charset: charset}
	if charset == "" {
		found = filetype.Sniff(head)
	}
	if !found.IsText() {
		return nil, fmt.Errorf("%s is %s; clean takes plain text, so unpack or convert it first, "+
			"or if it is text, name its encoding, as in --charset utf-8 or --charset utf-16le", name, found.Describe())
	}
	_, encoding := found.Decode(head)
	if isGuess := charset == "" && !strings.HasPrefix(encoding, "utf-"); isGuess {
		warnf(cmd, "%s is not UTF-8, and is read as %s; if its letters come out wrong, name its encoding with --charset", name, encoding)
		return found.NewReader(input), nil
	}
	r := &watchedDecoder{onLoss: sync.OnceFunc(func() {
		warnf(cmd, "%s has bytes that are not %s, and they become U+FFFD; name its encoding with --charset", name, encoding)
	})}
	r.text = found.NewReader(io.TeeReader(input, &r.before))
	return r, nil
}

// A watchedDecoder calls onLoss when the text has more U+FFFD than the bytes that it was made of.
type watchedDecoder struct {
	text          io.Reader
	before, after replacementCounter
	onLoss        func()
}

func (r *watchedDecoder) Read(p []byte) (int, error) {
	n, err := io.TeeReader(r.text, &r.after).Read(p)
	if r.after.count > r.before.count {
		r.onLoss()
	}
	return n, err
}

// A replacementCounter counts the U+FFFD that are written to it.
type replacementCounter struct {
	count int
	last  []byte // the latest write, after the end of the one before, since a character may lie across both
}

func (c *replacementCounter) Write(p []byte) (int, error) {
	const replacement = "\uFFFD"
	overlap := min(len(c.last), len(replacement)-1)
	c.last = append(c.last[:0], c.last[len(c.last)-overlap:]...)
	c.last = append(c.last, p...)
	c.count += bytes.Count(c.last, []byte(replacement))
	return len(p), nil
}
