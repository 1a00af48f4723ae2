package run

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"textmill/corpus/internal/output"
	"textmill/corpus/internal/output/store"
)

// written lists the files and folders that the run writes.
func (p *Plan) written() []string {
	names := []string{p.Output, p.Rejects, p.WARC, p.SaveHTML, p.SaveImages}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// refuseOverlap keeps a run from writing over what it reads, or one file over another.
func (p *Plan) refuseOverlap(inputs []string) error {
	written := p.written()
	for i, name := range written {
		for _, input := range slices.Concat(inputs, p.Against, []string{p.BlockHosts}) {
			if sameFile(name, input) || output.IsFolder(name) && p.refines && sameFile(name, parentOf(input)) {
				return Usagef("%s is both an input and an output; choose another output", input)
			}
			if input != "" && p.wouldBeFound(name, input) {
				return Usagef("%s is both an input, in %s, and an output; choose another output", name, input)
			}
		}
		for _, other := range written[:i] {
			if sameFile(name, other) && name != p.SaveImages && name != p.SaveHTML && name != os.DevNull {
				return Usagef("%s is named for two outputs; give each its own", name)
			}
		}
	}
	if p.Output != "" && p.Rejects != "" && sameFile(p.Rejects, output.Beside(p.Output, "journal")) {
		return Usagef("%s is the journal; give --rejects another name", p.Rejects)
	}
	return nil
}

func parentOf(name string) string {
	if store.IsRemote(name) {
		return name[:strings.LastIndexByte(name, '/')]
	}
	return filepath.Dir(name)
}

func sameFile(a, b string) bool {
	if a == "" || b == "" {
		return false
	}
	if infoA, err := os.Stat(a); err == nil {
		infoB, err := os.Stat(b)
		return err == nil && os.SameFile(infoA, infoB) && (infoA.IsDir() || infoA.Mode().IsRegular())
	}
	return Absolute(a) == Absolute(b)
}

// Absolute returns the one spelling of a file's or a folder's name.
func Absolute(name string) string {
	if store.IsRemote(name) {
		return strings.TrimSuffix(name, "/")
	}
	if absolute, err := filepath.Abs(name); err == nil {
		return absolute
	}
	return name
}

// ownFiles returns a test for the run's own outputs, which the search of a folder passes over.
func (p *Plan) ownFiles() func(name string) bool {
	var own []string
	for _, name := range p.written() {
		// A folder that holds an input holds more than our own files.
		if !slices.ContainsFunc(p.Inputs, func(input string) bool { return within(Absolute(input), Absolute(name)) }) {
			own = append(own, Absolute(name))
		}
	}
	here := Absolute(".")
	return func(name string) bool {
		if len(own) > 0 && !store.IsRemote(name) && !filepath.IsAbs(name) {
			name = filepath.Join(here, name)
		}
		return slices.ContainsFunc(own, func(output string) bool {
			return within(name, output) || name == output+".journal" || name == output+".lock"
		})
	}
}

// within reports whether an absolute name is a folder's own, or that of something below it.
func within(name, folder string) bool {
	rest, ok := strings.CutPrefix(name, strings.TrimSuffix(folder, string(filepath.Separator)))
	return ok && (rest == "" || rest[0] == '/' || rest[0] == filepath.Separator)
}

// wouldBeFound reports whether the search of an input folder would take a file that we are about to replace.
func (p *Plan) wouldBeFound(name, input string) bool {
	_, missing := os.Stat(name)
	_, fresh := os.Stat(output.Beside(p.Output, "journal"))
	return missing == nil && fresh != nil && within(Absolute(name), Absolute(input)) &&
		regexp.MustCompile(`(?i)\.(x?html?|warc|wet)(\.gz|\.zst)?$`).MatchString(name)
}

// interruptible returns a reader whose Read ends with ctx, as that of a terminal or a pipe does not.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	return lazyReader(sync.OnceValue(func() io.Reader {
		from, to := io.Pipe()
		stop := context.AfterFunc(ctx, func() { to.CloseWithError(ctx.Err()) })
		go func() {
			_, err := io.Copy(to, r)
			stop()
			to.CloseWithError(err)
		}()
		return from
	}))
}

type lazyReader func() io.Reader

func (open lazyReader) Read(p []byte) (int, error) { return open().Read(p) }

func isPipe(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}
