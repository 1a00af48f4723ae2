package journal

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/output/store"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func examples() []Entry {
	long := bytes.Repeat([]byte("long enough to be compressed "), 4000)
	reject := &doc.Reject{Source: "b", Reason: doc.Duplicate, DuplicateOf: "a"}
	return []Entry{
		{Kind: Kept, Key: doc.KeyOf("a"), Line: long, Size: 9, Split: "test", Language: "de", Words: 7},
		{Kind: Rejected, Key: doc.KeyOf("b"), Reject: reject, ID: "b", Source: "b", Signature: []uint64{1, 1 << 63}},
		{Kind: Waiting, Key: doc.KeyOf("c"), Task: []byte("{}"), URL: "http://c.test/", Fingerprint: 1 << 60},
	}
}

func commitEach(t testing.TB, log Log, entries ...Entry) {
	w := NewWriter(log)
	for i := range entries {
		w.Add(&entries[i])
		must(t, w.Commit(map[string]int{"last": i}))
	}
	must(t, log.Close())
}

func collect(t *testing.T, entries func(func(Entry, error) bool)) (all []Entry) {
	t.Helper()
	for entry, err := range entries {
		must(t, err)
		all = append(all, entry)
	}
	return all
}

func written(t testing.TB) (name string, content []byte) {
	name = filepath.Join(t.TempDir(), "journal")
	file, err := OpenFile(name)
	must(t, err)
	commitEach(t, file, examples()...)
	content, err = os.ReadFile(name)
	must(t, err)
	return name, content
}

func TestAJournalCutAnywhereKeepsItsWholeCheckpointsAndCarriesOn(t *testing.T) {
	name, content := written(t)
	next, seen := Entry{Kind: Passed, Key: doc.KeyOf("d")}, map[int]bool{}
	for size := len(content); size >= 0; size -= 7 {
		cut := slices.Clone(content[:size])
		if size > 30 && size%2 == 0 { // A power cut can leave the rest as zeros.
			cut = append(cut, make([]byte, len(content)-size)...)
		}
		must(t, os.WriteFile(name, cut, 0o600))
		file, err := OpenFile(name)
		must(t, err)
		whole := len(collect(t, Entries(file)))
		seen[whole] = true
		commitEach(t, file, next)
		file, err = OpenFile(name)
		must(t, err)
		if got := collect(t, Entries(file)); !reflect.DeepEqual(got, append(examples()[:whole], next)) {
			t.Fatalf("cut at %d: got %.300s", size, fmt.Sprint(got))
		}
	}
	if len(seen) != 4 {
		t.Errorf("the cuts left these numbers of checkpoints: %v", seen)
	}
}

func TestDamageIsNotTakenForTheEnd(t *testing.T) {
	name, content := written(t)
	for at := len(firstLine()); at < len(content)/2; at++ {
		damaged := slices.Clone(content)
		damaged[at] ^= 0x40
		must(t, os.WriteFile(name, damaged, 0o600))
		if _, err := OpenFile(name); !errors.Is(err, ErrDamaged) {
			t.Fatalf("a changed byte at %d: got %v", at, err)
		}
	}
	for content, want := range map[string]error{"textmill journal 2\n": ErrNewer, "my diary": ErrForeign} {
		must(t, os.WriteFile(name, []byte(content), 0o600))
		if _, err := OpenFile(name); !errors.Is(err, want) {
			t.Errorf("%q: got %v", content, err)
		}
	}
}

func TestAWriterThoughtDeadRepeatsNothing(t *testing.T) {
	dir, files := t.TempDir(), store.New(store.Options{})
	open := func() *Segments {
		log, err := OpenSegments(t.Context(), files, dir, 1)
		must(t, err)
		return log
	}
	kept := func(name string) Entry { return Entry{Kind: Kept, Key: doc.KeyOf(name)} }
	frozen := open()
	commitEach(t, frozen, kept("a"))
	successor := open()
	commitEach(t, successor, kept("b"), kept("c"))
	commitEach(t, frozen, kept("b"), Entry{Kind: Failed, Key: doc.KeyOf("c")})

	want := []Entry{kept("a"), kept("b"), kept("c")}
	for _, log := range []Log{open(), SegmentsNamed(t.Context(), files, dir, successor.Names())} {
		if got := collect(t, Outcomes(log)); !reflect.DeepEqual(got, want) {
			t.Errorf("got %v", got)
		}
	}
}

func FuzzEntry(f *testing.F) {
	for _, entry := range examples()[1:] {
		f.Add(entry.appendTo(nil))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		entry, err := (&decoder{rest: data}).entry()
		if err != nil {
			return
		}
		if again, err := (&decoder{rest: entry.appendTo(nil)}).entry(); err != nil || !reflect.DeepEqual(again, entry) {
			t.Fatalf("%+v came back as %+v; %v", entry, again, err)
		}
	})
}

func FuzzFile(f *testing.F) {
	_, content := written(f)
	f.Add(content)
	f.Fuzz(func(t *testing.T, data []byte) {
		name := filepath.Join(t.TempDir(), "journal")
		must(t, os.WriteFile(name, data, 0o600))
		if file, err := OpenFile(name); err == nil {
			for _, err := range file.Frames() {
				must(t, err) // What opens can be read.
			}
		}
	})
}
