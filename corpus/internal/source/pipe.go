package source

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"sync/atomic"

	"textmill/corpus/internal/doc"
)

const (
	maxPipedKey  = 16 << 20 // how much of a piped page or feed goes into its key
	pipeIdentity = "-"      // a pipe's own name changes from run to run
)

// openPipe examines a stream that can be read only once. Its writer may keep
// it waiting for ever, so the waiting is left to a goroutine.
func (in *Inputs) openPipe(ctx context.Context, name string, open func() (io.Reader, error)) (argument, error) {
	var (
		arg  argument
		pipe io.Reader
		err  error
		done = make(chan struct{})
	)
	go func() {
		defer close(done)
		if pipe, err = open(); err == nil {
			arg, err = in.options.examinePipe(name, pipe)
		}
	}()
	select {
	case <-ctx.Done():
		return argument{}, ctx.Err()
	case <-done:
	}
	if closer, ok := pipe.(io.Closer); ok && name != "-" {
		in.pipes = append(in.pipes, closer)
	}
	return arg, err
}

func (o *Options) examinePipe(name string, pipe io.Reader) (argument, error) {
	label := name
	if name == "-" {
		label = "standard input"
	}
	r := bufio.NewReaderSize(pipe, headSize)
	head, err := peek(r, startsWithEntry)
	if err != nil {
		return argument{}, fmt.Errorf("reading %s: %w", label, err)
	}
	found := sniff(head, name)
	input := Input{Kind: found.kind(), Source: name, Body: r}
	switch found {
	case textList, outline:
		inputs, err := o.openList(r, found, label, pipeIdentity)
		return argument{piped: true, many: func(context.Context, *atomic.Int64) iter.Seq2[Input, error] { return inputs }}, err
	case archive:
		input.Key = doc.KeyOf("pipe", string(head))
	case htmlPage, htmlFragment, index:
		content, err := io.ReadAll(io.LimitReader(r, maxPipedKey))
		if err != nil {
			return argument{}, fmt.Errorf("reading %s: %w", label, err)
		}
		input.Key, input.Body = doc.KeyOf("pipe", string(content)), io.MultiReader(bytes.NewReader(content), r)
	}
	return argument{input: input}, found.refusal(label)
}

// peek returns a full buffer, or less if that is enough or all there is.
func peek(r *bufio.Reader, enough func(head []byte) bool) ([]byte, error) {
	for {
		head, _ := r.Peek(r.Buffered())
		if len(head) == r.Size() || enough(head) {
			return head, nil
		}
		if head, err := r.Peek(len(head) + 1); errors.Is(err, io.EOF) {
			return head, nil
		} else if err != nil {
			return head, err
		}
	}
}

// startsWithEntry reports whether the first lines leave no doubt about a list's
// form, so that a slow writer's URLs are fetched as they come.
func startsWithEntry(head []byte) bool {
	for line := range bytes.Lines(head[:bytes.LastIndexByte(head, '\n')+1]) {
		if line = bytes.TrimSpace(line); len(line) > 0 && line[0] != '#' {
			return isURL(string(line)) && !bytes.ContainsAny(line, separators) || line[0] == '{' && line[len(line)-1] == '}'
		}
	}
	return false
}
