package run

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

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
			if err := p.refuseAsInput(name, input); err != nil {
				return err
			}
		}
		mayBeShared := name == p.SaveImages || name == p.SaveHTML || name == os.DevNull
		isName := func(other string) bool { return sameFile(name, other) }
		if !mayBeShared && slices.ContainsFunc(written[:i], isName) {
			return Usagef("%s is named for two outputs; give each its own", name)
		}
	}
	if p.Output != "" && p.Rejects != "" && sameFile(p.Rejects, output.Beside(p.Output, "journal")) {
		return Usagef("%s is the journal; give --rejects another name", p.Rejects)
	}
	return nil
}

// refuseAsInput returns an error if writing name would change input.
func (p *Plan) refuseAsInput(name, input string) error {
	isShard := p.refines && output.IsFolder(name) && sameFile(name, parentOf(input))
	switch {
	case sameFile(name, input) || isShard:
		return Usagef("%s is both an input and an output; choose another output", input)
	case input != "" && p.wouldBeFound(name, input):
		return Usagef("%s is both an input, in %s, and an output; choose another output", name, input)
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
		return slices.ContainsFunc(own, func(ours string) bool {
			return within(name, ours) || name == ours+".journal" || name == ours+".lock"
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
	resumes := exists(output.Beside(p.Output, "journal"))
	looksLikeInput := regexp.MustCompile(`(?i)\.(x?html?|warc|wet)(\.gz|\.zst)?$`).MatchString
	return exists(name) && !resumes && within(Absolute(name), Absolute(input)) && looksLikeInput(name)
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}
