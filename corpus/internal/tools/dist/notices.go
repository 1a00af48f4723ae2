package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// notices gathers the licences of Go, of every module in the binary, and of the data that it embeds.
func (t target) notices() ([]byte, error) {
	const nameTabFolder = `{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}{{"\t"}}{{.Dir}}{{end}}{{end}}`
	modules, err := t.runGo("list", "-deps", "-f", nameTabFolder, program)
	if err != nil {
		return nil, err
	}
	goRoot, err := t.runGo("env", "GOROOT")
	if err != nil {
		return nil, err
	}
	parts := []string{
		"The Go standard library\t" + goRoot,
		"Language tables, cut from those of lingua-go\t" + filepath.Join(t.root, "corpus/internal/step/lang/tables"),
	}
	parts = append(parts, slices.Compact(slices.Sorted(strings.SplitSeq(modules, "\n")))...)

	text := bytes.NewBufferString("textmill contains the following software and data.\n\n" +
		"Its extraction model was trained on the benchmarks that docs/extraction.md credits.\n")
	isNotice := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)
	for _, part := range parts {
		name, dir, ok := strings.Cut(part, "\t")
		if !ok {
			continue // the empty line of a package that is ours or Go's
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(text, "\n%s\n%s\n", strings.Repeat("=", 78), name)
		entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool { return e.IsDir() || !isNotice.MatchString(e.Name()) })
		if len(entries) == 0 {
			log.Printf("warning: %s comes with no licence file", name)
			text.WriteString("\nThis module comes with no licence file.\n")
		}
		for _, entry := range entries {
			content, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(text, "\n%s\n", bytes.TrimSpace(content))
		}
	}
	return text.Bytes(), nil
}
