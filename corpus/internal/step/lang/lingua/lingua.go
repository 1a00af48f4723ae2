// Package lingua reads the data of lingua-go (Peter M. Stahl, Apache 2.0) for
// tools/languages and the accuracy benchmarks. The product does not import it.
package lingua

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// This release holds both the frequencies, as exact fractions, and the test sentences.
const (
	module   = "github.com/pemistahl/lingua-go@v1.0.5"
	checksum = "h1:NYaqR9PFB/keYfCgP4EzKbbOAR2QknwHtVnJPL/6+3Q="
)

// A Source is the folder of the module.
type Source string

// Download fetches the module into Go's cache, unless it is there.
func Download() (Source, error) {
	command := exec.Command("go", "mod", "download", "-json", module)
	command.Dir = os.TempDir() // outside our module, whose go.sum stays as it is
	out, err := command.Output()
	var result struct{ Dir, Sum, Error string }
	if err := errors.Join(err, json.Unmarshal(out, &result)); err != nil {
		return "", fmt.Errorf("go mod download %s: %w: %s", module, err, result.Error)
	}
	if result.Sum != checksum {
		return "", fmt.Errorf("%s has the checksum %s, not %s", module, result.Sum, checksum)
	}
	return Source(result.Dir), nil
}

// Sentences returns a language's test sentences, which the counts were not made from.
func (s Source) Sentences(code string) ([]string, error) {
	data, err := os.ReadFile(filepath.Join(string(s), "language-testdata", "sentences", code+".txt"))
	return strings.Split(strings.TrimSpace(string(data)), "\n"), err
}

// Counts returns how often each 1- to 5-gram occurs inside the words of a language.
func (s Source) Counts(code string) (map[string]int64, error) {
	counts := map[string]int64{}
	// Each count follows from that of the n-gram's prefix, so the short ones come first.
	for _, name := range []string{"unigrams", "bigrams", "trigrams", "quadrigrams", "fivegrams"} {
		fractions, err := s.fractions(code, name)
		if err != nil {
			return nil, err
		}
		if name == "unigrams" {
			// The number of all letters is the denominator that could not be reduced.
			for f := range fractions {
				counts[""] = max(counts[""], f.denominator)
			}
		}
		for f, grams := range fractions {
			for gram := range strings.FieldsSeq(grams) {
				letters := []rune(gram)
				prefix := string(letters[:len(letters)-1])
				counts[gram] = counts[prefix] * f.numerator / f.denominator
			}
		}
	}
	delete(counts, "")
	return counts, nil
}

// A fraction is an n-gram's count over that of all its letters but the last.
type fraction struct{ numerator, denominator int64 }

func (f *fraction) UnmarshalText(text []byte) error {
	_, err := fmt.Sscanf(string(text), "%d/%d", &f.numerator, &f.denominator)
	return err
}

// fractions reads a file of the model, which lists the n-grams that have each fraction.
func (s Source) fractions(code, name string) (map[fraction]string, error) {
	archive, err := zip.OpenReader(filepath.Join(string(s), "language-models", code, name+".json.zip"))
	if err != nil {
		return nil, err
	}
	defer archive.Close()
	data, err := fs.ReadFile(archive, name+".json")
	if err != nil {
		return nil, err
	}
	var file struct{ Ngrams map[fraction]string }
	err = json.Unmarshal(data, &file)
	return file.Ngrams, err
}
