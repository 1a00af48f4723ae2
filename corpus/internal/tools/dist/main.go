// Dist builds the release archives: for each platform a static binary with the
// manual and the notices of what it contains, and one file of checksums. The same
// source and toolchain give the same bytes.
//
//	dist DIR OS/ARCH...
package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"textmill/corpus"
)

const program = "textmill/cmd/textmill"

// A file is one member of an archive.
type file struct {
	name    string
	mode    os.FileMode
	content []byte
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: dist DIR OS/ARCH...")
	}
	if err := release(".", os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func release(root, dir string, platforms []string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		system, arch, _ := strings.Cut(platform, "/")
		name, archive, err := target{root: root, system: system, arch: arch}.archive()
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), archive, 0o666); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o666)
}

// A target is the source at root, built for one platform.
type target struct{ root, system, arch string }

// runGo runs the go command for the target, and returns what it prints.
func (t target) runGo(args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Dir = t.root
	command.Stderr = os.Stderr
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+t.system, "GOARCH="+t.arch)
	out, err := command.Output()
	return strings.TrimSpace(string(out)), err
}

func (t target) archive() (name string, content []byte, err error) {
	files, err := t.files()
	if err != nil {
		return "", nil, err
	}
	folder := fmt.Sprintf("textmill-%s-%s-%s", corpus.Version, t.system, t.arch)
	if t.system == "windows" {
		content, err = packZip(folder, files)
		return folder + ".zip", content, err
	}
	content, err = packTar(folder, files)
	return folder + ".tar.gz", content, err
}

func (t target) files() ([]file, error) {
	scratch, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	name := "textmill"
	if t.system == "windows" {
		name += ".exe"
	}
	if _, err := t.runGo("build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(scratch, name), program); err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(filepath.Join(scratch, name))
	if err != nil {
		return nil, err
	}
	notices, err := t.notices()
	if err != nil {
		return nil, err
	}
	files := []file{{name, 0o755, binary}, {"THIRD-PARTY-NOTICES.txt", 0o644, notices}}
	for _, pattern := range []string{"README.md", "docs/*", "testdata/pages/*"} {
		names, _ := fs.Glob(os.DirFS(t.root), pattern) // The patterns are valid.
		for _, name := range names {
			content, err := os.ReadFile(filepath.Join(t.root, name))
			if err != nil {
				return nil, err
			}
			files = append(files, file{name, 0o644, content})
		}
	}
	return files, nil
}
