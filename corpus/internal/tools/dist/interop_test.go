//go:build interop && linux

package main

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func shell(t *testing.T, dir, script string) string {
	command := exec.Command("sh", "-ec", script)
	command.Dir = dir
	out, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}

func TestInteropAnArchiveRunsItsMainJob(t *testing.T) {
	dir := t.TempDir()
	if err := release("../../../..", dir, []string{"linux/" + runtime.GOARCH}); err != nil {
		t.Fatal(err)
	}
	out := shell(t, dir, `sha256sum -c SHA256SUMS; tar xzf *.tar.gz --strip-components 1
		./textmill build testdata/pages -o corpus.jsonl; grep -o -e lingua-go -e go-readability/v2 THIRD-PARTY-NOTICES.txt`)
	for _, want := range []string{"3 kept", "lingua-go", "go-readability/v2"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in %s", want, out)
		}
	}
	binary, err := elf.Open(filepath.Join(dir, "textmill"))
	if err != nil {
		t.Fatal(err)
	}
	defer binary.Close()
	if binary.Section(".interp") != nil {
		t.Error("the binary is not static")
	}
}

func TestInteropAnInstallFromGitRunsItsMainJob(t *testing.T) {
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("ORIGIN", "file://"+filepath.Join(here, "../../../.."))
	out := shell(t, t.TempDir(), `git clone -q "$ORIGIN" source; cp -r source/testdata/pages .
		GOBIN=$PWD CGO_ENABLED=0 go -C source install -trimpath ./cmd/textmill; rm -rf source; ./textmill build pages -o corpus.jsonl`)
	if !strings.Contains(out, "3 kept") {
		t.Errorf("got %s", out)
	}
}
