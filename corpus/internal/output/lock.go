package output

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"textmill/corpus/internal/output/store"
)

// A lock keeps a second run off an output.
type lock interface {
	held() bool
	release()
}

var errBusy = errors.New("is being written by another textmill run; wait for it to end, or choose another output")

func takeLock(ctx context.Context, files *store.Store, name string) (lock, error) {
	if store.IsRemote(name) {
		return takeLease(ctx, files, name, 2*time.Second)
	}
	for {
		file := flock.New(name, flock.SetPermissions(0o666))
		if locked, err := file.TryLock(); err != nil {
			return nil, fmt.Errorf("cannot be locked: %w", err)
		} else if !locked {
			return nil, errBusy
		}
		// The run before may have removed the file between our opening and our locking it.
		ours, _ := file.Stat()
		if named, err := os.Stat(name); err == nil && os.SameFile(ours, named) {
			return fileLock{file}, nil
		}
		_ = file.Close()
	}
}

type fileLock struct{ *flock.Flock }

func (fileLock) held() bool { return true }

func (l fileLock) release() {
	err := os.Remove(l.Path())
	_ = l.Close()
	if err != nil { // Windows removes no open file.
		_ = os.Remove(l.Path())
	}
}

// A lease stands in for a lock in S3: an object that its holder keeps
// rewriting. One that stays the same for several beats belongs to a dead run.
type lease struct {
	lost atomic.Bool
	end  func()
}

func (l *lease) held() bool { return !l.lost.Load() }
func (l *lease) release()   { l.end() }

func takeLease(ctx context.Context, files *store.Store, name string, beat time.Duration) (lock, error) {
	read := func() (string, error) {
		content, err := files.ReadFile(ctx, name)
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		return string(content), err
	}
	first, err := read()
	for beats := 0; err == nil && first != "" && beats < 4; beats++ {
		select {
		case <-time.After(beat):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		var now string
		if now, err = read(); now == "" {
			break
		} else if now != first {
			return nil, errBusy
		}
	}
	holder := rand.Text()
	renew := func() error { return files.WriteFile(ctx, name, fmt.Appendln(nil, holder, time.Now().UnixNano())) }
	if err == nil {
		err = renew()
	}
	if err != nil {
		return nil, err
	}

	stop, stopped := make(chan struct{}), make(chan struct{})
	l := &lease{end: func() {
		close(stop)
		<-stopped
	}}
	go func() {
		defer close(stopped)
		for l.held() {
			select {
			case <-stop:
				_ = files.Remove(ctx, name)
				return
			case <-time.After(beat):
			}
			if now, err := read(); err == nil && now != "" && !strings.HasPrefix(now, holder) {
				l.lost.Store(true)
			} else {
				_ = renew() // If storage is failing, the next checkpoint says so.
			}
		}
	}()
	return l, nil
}
