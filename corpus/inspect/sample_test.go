package inspect

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
)

type row = map[string]any

func expect[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func expectError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// lines makes JSON lines. A string is a line as it stands.
func lines(rows ...any) string {
	var out strings.Builder
	for _, r := range rows {
		line, ok := r.(string)
		if !ok {
			line = string(must(json.Marshal(r)))
		}
		fmt.Fprintln(&out, line)
	}
	return out.String()
}

func piped(rows ...any) Corpus {
	return Corpus{Names: []string{"-"}, Stdin: strings.NewReader(lines(rows...))}
}

func write(t *testing.T, name string, rows ...any) Corpus {
	t.Helper()
	expect(t, os.MkdirAll(filepath.Dir(name), 0o700), nil)
	expect(t, os.WriteFile(name, []byte(lines(rows...)), 0o600), nil)
	return Corpus{Names: []string{name}}
}

func chosen(t *testing.T, c Corpus, s Selection) (numbers []int) {
	t.Helper()
	for _, r := range must(Sample(t.Context(), c, s)).Records {
		numbers = append(numbers, r.Line)
	}
	return numbers
}

func TestSamplesAreUniformAndSeeded(t *testing.T) {
	var rows []any
	for range 10 {
		rows = append(rows, row{"text": "x"})
	}
	times := map[int]int{}
	for seed := range uint64(500) {
		for _, line := range chosen(t, piped(rows...), Selection{Size: 2, Seed: seed}) {
			times[line]++
		}
	}
	for line := 1; line <= 10; line++ {
		if times[line] < 70 || times[line] > 130 {
			t.Errorf("line %d was drawn %d times, want about 100", line, times[line])
		}
	}
	expect(t, chosen(t, piped(rows...), Selection{Size: 3, Seed: 7}), chosen(t, piped(rows...), Selection{Size: 99, Seed: 7})[:3])
	expect(t, chosen(t, piped(rows...), Selection{}), nil)
}

func TestSelections(t *testing.T) {
	selects := func(s Selection, want ...int) {
		t.Helper()
		s.Size = 9
		s.Order = max(s.Order, Shortest)
		expect(t, chosen(t, piped(
			row{"text": "one", "url": "https://www.mill.test:8443/a", "language": "en"},
			row{"text": "two Wheels", "source": "http://windmill.test/", "language": "pt-BR"},
			row{"text": "three wheels&amp; here", "url": "http://xn--mhle-0ra.test/", "lang": "de"},
			row{"text": "a count of its own", "words": 1, "source": "mill.test"},
		), s), want)
	}
	selects(Selection{}, 1, 4, 2, 3)
	selects(Selection{Order: Longest}, 3, 2, 1, 4)
	selects(Selection{Hosts: []string{"mill.test"}}, 1)
	selects(Selection{Hosts: []string{"Mühle.test", "https://windmill.test/x"}}, 2, 3)
	selects(Selection{Languages: []string{"PT", "de", "e"}}, 2, 3)
	selects(Selection{Pattern: regexp.MustCompile("wheels")}, 3)
	selects(Selection{Pattern: regexp.MustCompile("one"), Languages: []string{"de"}})
	selects(Selection{Suspicious: []string{"markup", "mojibake"}}, 3)
	selects(Selection{Suspicious: []string{"any"}}, 1, 4, 2, 3)
	_, err := Sample(t.Context(), piped(), Selection{Suspicious: []string{"odd"}})
	expectError(t, err, "choose from any, markup, mojibake")
}

func TestRejectsAreFoundAndSelected(t *testing.T) {
	t.Chdir(t.TempDir())
	rejects := []any{row{"reason": "http-404", "source": "http://a.test/x"}, row{"reason": "robots", "source": "http://b.test/"}}
	file := write(t, "c.jsonl", row{"text": "kept"})
	_, err := Sample(t.Context(), file, Selection{Rejected: true})
	expectError(t, err, "name their file with --rejects")

	write(t, "c.jsonl.rejects", rejects...)
	expect(t, len(chosen(t, file, Selection{Size: 9, Rejected: true})), 2)
	expect(t, chosen(t, file, Selection{Size: 9, Reasons: []string{"http"}}), []int{1})
	expect(t, chosen(t, file, Selection{Size: 9, Rejected: true, Hosts: []string{"b.test"}}), []int{2})
	expect(t, chosen(t, file, Selection{Size: 9, Rejected: true, Pattern: regexp.MustCompile("/x$")}), []int{1})

	write(t, "out/train-00000.jsonl", row{"text": "kept"})
	write(t, "out/.textmill/rejects", rejects[1])
	summary := must(Summarize(t.Context(), Corpus{Names: []string{"out", "c.jsonl", "./c.jsonl"}}, 1))
	expect(t, summary.Documents, 2)
	expect(t, summary.Rejects, map[string]int{"http-404": 1, "robots": 2})

	file.Rejects = "c.jsonl"
	_, err = Summarize(t.Context(), file, 1)
	expectError(t, err, "not a file of rejects")
}

func TestDamageIsNamedAndSkipped(t *testing.T) {
	draw := must(Sample(t.Context(), piped(row{"other": 1}, `{"text": "torn`, row{"text": "whole"}, row{"text": nil}), Selection{Size: 9}))
	expect(t, draw.Read, 1)
	expect(t, draw.Damage, Damage{3, []string{
		`stdin:1: no string under the key "text"`, "stdin:2: the JSON is cut off", `stdin:4: no string under the key "text"`,
	}})
	expect(t, len(must(Sample(t.Context(), piped(strings.Repeat("{\"\n", 50)), Selection{})).Damage.First), maxNamedDamage)
}

func TestAnotherTextKey(t *testing.T) {
	_, err := Sample(t.Context(), piped(row{"body": "x", "id\x1b": 1}), Selection{})
	expectError(t, err, `stdin has no key "text" (it has: body, id\x1b); name the key that holds the text with --text-key`)
	_, err = Sample(t.Context(), piped(row{"reason": "dns", "retryable": true}), Selection{})
	expectError(t, err, "sample --rejected")
	c := piped(row{"body": "two words", "words": 500})
	c.TextKey = "body"
	expect(t, must(Summarize(t.Context(), c, 1)).Words, 2)
}

func TestRecordsAreSafeToPrint(t *testing.T) {
	given := row{
		"title": "A\nB\x1b", "url": "http://me:secret@a.test/", "text": "é\u009b\u202e\n\nend", "language": "fr", "failed": []string{"c4"},
	}
	r := must(Sample(t.Context(), piped(given), Selection{Size: 1})).Records[0]
	var text, cut, line strings.Builder
	expect(t, r.WriteText(&text, 0), nil)
	expect(t, strings.SplitN(text.String(), "\n", 2)[1], "A B\\x1b\nhttp://a.test/\n2 words · fr · fails c4\n\né\\x9b\\u202e\n\nend\n\n")
	expect(t, r.WriteText(&cut, 1), nil)
	expect(t, strings.HasSuffix(cut.String(), "\né…\n\n"), true)
	expect(t, r.WriteJSON(&line), nil)
	expect(t, strings.Contains(line.String(), `"text":"é\u009b\u202e\n\nend"`), true)
}
