package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"textmill/corpus/internal/doc"
)

const (
	maxPipedKey  = 16 << 20 // how much of a piped page or feed goes into its key
	pipeIdentity = "-"      // a pipe's own name changes from run to run
)

// openPipe examines a stream that can be read only once. Its writer may keep
// it waiting for ever, so the waiting is left to a goroutine.
func (o *Options) openPipe(ctx context.Context, name string) (argument, error) {
	if name == "-" && o.Stdin == nil {
		return argument{}, errors.New("there is no standard input to read")
	}
	var arg argument
	done := make(chan error, 1)
	go func() {
		var err error
		if name == "-" {
			arg, err = o.examinePipe(o.Stdin, name, "standard input")
			done <- err
			return
		}
		file, err := os.Open(name)
		if err == nil {
			arg, err = o.examinePipe(file, name, name)
			arg.pipe = file
		}
		done <- err
	}()
	select {
	case <-ctx.Done():
		return argument{}, ctx.Err()
	case err := <-done:
		arg.uncountable = true
		return arg, err
	}
}

// examinePipe calls the pipe by its label in messages.
func (o *Options) examinePipe(pipe io.Reader, name, label string) (argument, error) {
	r := bufio.NewReaderSize(pipe, headSize)
	head, err := peek(r, startsWithEntry)
	if err != nil {
		return argument{}, fmt.Errorf("reading %s: %w", label, err)
	}
	format := o.sniff(head, name)
	if isList(format) {
		inputs, err := list{options: o, name: label, identity: pipeIdentity, base: o.ArchiveBase}.open(r, format)
		return argument{inputs: func(context.Context) inputSeq { return inputs }}, err
	}
	if err := refusal(format, label); err != nil {
		return argument{}, err
	}
	if format == archive {
		return single(Input{Kind: Archive, Key: doc.KeyOf("pipe", string(head)), Source: name, Body: r}), nil
	}
	content, err := io.ReadAll(io.LimitReader(r, maxPipedKey))
	if err != nil {
		return argument{}, fmt.Errorf("reading %s: %w", label, err)
	}
	body := io.MultiReader(bytes.NewReader(content), r)
	return single(Input{Kind: kindOf(format), Key: doc.KeyOf("pipe", string(content)), Source: name, Body: body}), nil
}

// peek returns a full buffer, or less if that is enough or all there is.
func peek(r *bufio.Reader, enough func(head []byte) bool) ([]byte, error) {
	for {
		head, _ := r.Peek(r.Buffered())
		if len(head) == r.Size() || enough(head) {
			return head, nil
		}
		head, err := r.Peek(len(head) + 1)
		if errors.Is(err, io.EOF) {
			return head, nil
		} else if err != nil {
			return head, err
		}
	}
}

// startsWithEntry reports whether the first lines leave no doubt about a list's
// form, so that a slow writer's URLs are fetched as they come.
func startsWithEntry(head []byte) bool {
	wholeLines := head[:bytes.LastIndexByte(head, '\n')+1]
	for line := range bytes.Lines(wholeLines) {
		text := string(bytes.TrimSpace(line))
		if text == "" || text[0] == '#' {
			continue
		}
		isBareURL := isURL(text) && !strings.ContainsAny(text, separators)
		isObject := strings.HasPrefix(text, "{") && strings.HasSuffix(text, "}")
		return isBareURL || isObject
	}
	return false
}
