// Package clean normalizes text for language processing.
//
// A [Profile] names a set of rules. Its methods are safe for concurrent use,
// and their cost is linear in the size of the text.
//
// The package takes UTF-8. Decode text in another encoding first, for example
// with [golang.org/x/net/html/charset.NewReaderLabel]. Under [Default] a byte
// that is not UTF-8 becomes U+FFFD. The other profiles pass it through.
package clean

import (
	"bufio"
	"fmt"
	"io"
)

// A Profile is a set of cleaning rules. The zero value means [Default].
// Check a name that a user typed with [ParseProfile]: the methods treat an
// unknown one as Default.
type Profile string

const (
	// Default gives UTF-8 in NFC with one paragraph, list item or table row on
	// each line, plain punctuation, no reference marks and no mojibake. It
	// leaves code as it is, and changes nothing in its own output. U+FFFC
	// counts as a letter, so it can stand in for text that must not change.
	Default Profile = "default"
	// Lynx is the classic clean-up for the output of lynx -dump, byte for byte.
	Lynx Profile = "lynx"
	// None changes nothing.
	None Profile = "none"
)

// ParseProfile returns the profile with the given name; "" means [Default].
func ParseProfile(name string) (Profile, error) {
	switch p := Profile(name); p {
	case "":
		return Default, nil
	case Default, Lynx, None:
		return p, nil
	}
	return "", fmt.Errorf("unknown profile %q; choose %s, %s or %s", name, Default, Lynx, None)
}

// Text returns text cleaned. Under [Default] the result has no final line
// break, and a line that is already clean costs no allocation.
func (p Profile) Text(text string) string {
	switch p {
	case None:
		return text
	case Lynx:
		return lynxText(text)
	}
	return defaultText(text, nil)
}

// Copy writes to dst what [Profile.Text] would make of all of src. It holds
// little text at a time, and writes what is ready before it waits for more.
//
// Under [Default] it also follows a byte order mark, so it reads UTF-16 that has one.
func (p Profile) Copy(dst io.Writer, src io.Reader) error {
	if p == None {
		_, err := io.Copy(dst, src)
		return err
	}
	out := bufio.NewWriterSize(dst, bufferSize)
	run := defaultCopy
	if p == Lynx {
		run = lynxCopy
	}
	if err := run(out, flushingReader{src, out}); err != nil {
		return err
	}
	return out.Flush()
}

// Changes lists what each rule does to text, in the order in which they act.
func (p Profile) Changes(text string) []Change {
	var log changeLog
	switch p {
	case None:
		return nil
	case Lynx:
		lynxByRegexps(text, &log)
	default:
		defaultText(text, &log)
	}
	return log.changes
}

const bufferSize = 64 << 10

// A flushingReader empties the output before each read, which may block. That
// also ends a copy as soon as the output fails.
type flushingReader struct {
	src io.Reader
	out *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.out.Flush(); err != nil {
		return 0, err
	}
	return r.src.Read(p)
}
