package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"
)

// A requestTimer cancels a request's context when its time is up.
type requestTimer struct {
	*time.Timer
	ctx    context.Context
	cancel context.CancelCauseFunc
}

// A timeoutError is the cause that a requestTimer gives.
type timeoutError struct{ error }

// startTimer allows a request --timeout, or what is left of the deadline if that is less.
func (v *Visit) startTimer() *requestTimer {
	limit := v.client.options.Timeout
	cause := fmt.Errorf("no whole answer within --timeout (%s)", limit)
	if left := v.TimeLeft(); left < limit {
		limit = left
		cause = fmt.Errorf("no whole answer within --deadline (%s)", v.client.options.Deadline)
	}
	ctx, cancel := context.WithCancelCause(v.ctx)
	return &requestTimer{time.AfterFunc(limit, func() { cancel(timeoutError{cause}) }), ctx, cancel}
}

func (t *requestTimer) close() {
	t.Stop()
	t.cancel(nil)
}

// drain reads an unwanted body if that is quick, so that the connection can be used again.
func (t *requestTimer) drain(body io.Reader) {
	t.Reset(50 * time.Millisecond)
	_, _ = io.CopyN(io.Discard, body, 64<<10)
}

// streamArchive hands an archive to the caller. It has no deadline, and --timeout holds for each pause.
func (v *Visit) streamArchive(timer *requestTimer, head []byte, rest io.Reader) *failure {
	timer.Stop()
	err := v.request.Archive(io.MultiReader(bytes.NewReader(head), timedReader{rest, timer, v.client.options.Timeout}))
	v.deadline = time.Now().Add(v.client.options.Deadline)
	if err != nil {
		return bodyFailure(timer.ctx, err)
	}
	return nil
}

// A timedReader runs the timer anew for each read, and only then.
type timedReader struct {
	body    io.Reader
	timer   *requestTimer
	timeout time.Duration
}

func (r timedReader) Read(buffer []byte) (int, error) {
	r.timer.Reset(r.timeout)
	defer r.timer.Stop()
	n, err := r.body.Read(buffer)
	if errors.Is(err, io.ErrUnexpectedEOF) { // A cut transfer must not pass for an archive that ends early.
		return n, errors.New("the connection closed before the end")
	}
	return n, err
}
