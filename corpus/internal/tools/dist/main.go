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
		files, err := contents(root, system, arch)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		folder, pack, extension := fmt.Sprintf("textmill-%s-%s-%s", corpus.Version, system, arch), packTar, ".tar.gz"
		if system == "windows" {
			pack, extension = packZip, ".zip"
		}
		archive, err := pack(folder, files)
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, folder+extension), archive, 0o666)
		}
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), folder+extension)
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o666)
}

func contents(root, system, arch string) ([]file, error) {
	scratch, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	goTool := func(args ...string) (string, error) {
		command := exec.Command("go", args...)
		command.Dir, command.Stderr, command.Env = root, os.Stderr, append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch)
		out, err := command.Output()
		return strings.TrimSpace(string(out)), err
	}
	binary := file{name: "textmill", mode: 0o755}
	if system == "windows" {
		binary.name += ".exe"
	}
	if _, err := goTool("build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", filepath.Join(scratch, binary.name), program); err != nil {
		return nil, err
	}
	if binary.content, err = os.ReadFile(filepath.Join(scratch, binary.name)); err != nil {
		return nil, err
	}
	credits, err := notices(root, goTool)
	if err != nil {
		return nil, err
	}
	files := []file{binary, {"THIRD-PARTY-NOTICES.txt", 0o644, credits}}
	for _, pattern := range []string{"README.md", "docs/*", "testdata/pages/*"} {
		names, _ := fs.Glob(os.DirFS(root), pattern) // The patterns are valid.
		for _, name := range names {
			content, err := os.ReadFile(filepath.Join(root, name))
			if err != nil {
				return nil, err
			}
			files = append(files, file{name, 0o644, content})
		}
	}
	return files, nil
}
