package output

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"textmill/corpus/internal/output/store"
)

func errBusy(output string) error {
	return fmt.Errorf("%s is being written by another textmill run; wait for it to end, or choose another output", output)
}

// lock keeps a second run off the output.
func (o *Output) lock() error {
	output, name := o.options.Name, Beside(o.options.Name, "lock")
	if store.IsRemote(name) {
		return o.takeLease(name)
	}
	for {
		file := flock.New(name, flock.SetPermissions(0o666))
		locked, err := file.TryLock()
		if err != nil {
			return fmt.Errorf("%s cannot be locked: %w", output, err)
		}
		if !locked {
			return errBusy(output)
		}
		// The run before may have removed the file between our opening and our locking it.
		ours, _ := file.Stat()
		if named, err := os.Stat(name); err == nil && os.SameFile(ours, named) {
			o.closers = append(o.closers, fileLock{file})
			return nil
		}
		_ = file.Close()
	}
}

type fileLock struct{ *flock.Flock }

func (l fileLock) Close() error {
	err := os.Remove(l.Path())
	_ = l.Flock.Close()
	if err != nil { // Windows removes no open file.
		return os.Remove(l.Path())
	}
	return nil
}

const (
	leaseInterval = 2 * time.Second // between renewals
	leaseMisses   = 4               // renewals that a holder misses before it counts as dead
)

// A lease stands in for a lock in S3: an object that its holder keeps rewriting.
type lease struct {
	ctx     context.Context
	store   *store.Store
	name    string
	holder  string      // a random name for this run
	lost    atomic.Bool // another run has taken it
	stop    chan struct{}
	renewer sync.WaitGroup
}

func (o *Output) takeLease(name string) error {
	l := &lease{ctx: o.ctx, store: o.options.Store, name: name, holder: rand.Text(), stop: make(chan struct{})}
	taken, err := l.isTaken()
	if err != nil {
		return err
	}
	if taken {
		return errBusy(o.options.Name)
	}
	if err := l.renew(); err != nil {
		return err
	}
	l.renewer.Go(l.keepRenewing)
	o.lease = l
	o.closers = append(o.closers, l)
	return nil
}

// isTaken reports whether a living run holds the lease. If there is one, it watches for a renewal.
func (l *lease) isTaken() (bool, error) {
	first, err := l.read()
	if err != nil || first == "" {
		return false, err
	}
	for range leaseMisses {
		time.Sleep(leaseInterval)
		if now, err := l.read(); err != nil || now != first {
			return now != "", err
		}
	}
	return false, nil
}

// read returns "" if nobody holds the lease.
func (l *lease) read() (string, error) {
	content, err := l.store.ReadFile(l.ctx, l.name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(content), err
}

func (l *lease) renew() error {
	return l.store.WriteFile(l.ctx, l.name, fmt.Appendln(nil, l.holder, time.Now().UnixNano()))
}

func (l *lease) keepRenewing() {
	for {
		select {
		case <-l.stop:
			_ = l.store.Remove(l.ctx, l.name)
			return
		case <-time.After(leaseInterval):
		}
		if now, err := l.read(); err == nil && now != "" && !strings.HasPrefix(now, l.holder) {
			l.lost.Store(true)
			return
		}
		_ = l.renew() // If storage is failing, the next checkpoint says so.
	}
}

func (l *lease) Close() error {
	close(l.stop)
	l.renewer.Wait()
	return nil
}
