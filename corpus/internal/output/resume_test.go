package output

import (
	"os"
	"strings"
	"testing"
)

func TestAChangedOptionIsRefused(t *testing.T) {
	options := optionsFor(t, "c.jsonl", "jsonl")
	run(t, options, kept("a"))
	for want, pinned := range map[string]map[string]string{
		"made with --dedup near, and this run is with --dedup exact": {"dedup": "exact"},
		"made with --dedup near, and this run is without --dedup":    {},
		"made without --links, and this run is with --links;":        {"dedup": "near", "links": "true"},
	} {
		options.Pinned = pinned
		expectRefusal(t, options, want)
	}
}

func TestAChangedOrMissingFileIsRefused(t *testing.T) {
	for name, file := range map[string]string{"c.jsonl": "c.jsonl", "out/": "out/train-00000.jsonl"} {
		options := optionsFor(t, name, "jsonl")
		run(t, options, kept("a"))
		original := read(t, file)
		for _, changed := range []string{original + "{}\n", original[1:], strings.ToUpper(original)} {
			write(t, file, changed)
			expectRefusal(t, options, "was changed since textmill wrote it")
		}
		must(t, os.Remove(file))
		expectRefusal(t, options, "is missing")

		write(t, file, original)
		run(t, options, kept("b"))
		expect(t, values(t, file, "text"), "a b")
	}
}

func TestAChangedTableIsRefused(t *testing.T) {
	options := optionsFor(t, "c.parquet", "parquet")
	run(t, options, kept("a"))
	write(t, "c.parquet", "mine")
	expectRefusal(t, options, "was changed since textmill wrote it")
}

func TestAStrangersFileIsRefused(t *testing.T) {
	for _, c := range []struct{ output, file, want string }{
		{"c.jsonl", "c.jsonl", "exists, with no journal"},
		{"c.jsonl", "c.jsonl/inside", "is a folder"},
		{"c.jsonl", "c.jsonl.journal", "it is not a textmill journal"},
		{"c.jsonl", "c.jsonl.rejects", "was not written by textmill"},
		{"c.jsonl", "pages.warc", "does not belong to this output"},
		{"out/", "out/README.md", "exists, with no journal"},
		{"out/", "out/test-00007.jsonl", "exists, with no journal"},
	} {
		options := optionsFor(t, c.output, "jsonl")
		options.WARC = "pages.warc"
		write(t, c.file, "mine\n")
		expectRefusal(t, options, c.want)
	}
}

func TestAFileNamedLikeAShardIsRefusedEvenWithOverwrite(t *testing.T) {
	options := optionsFor(t, "out/", "jsonl")
	run(t, options, kept("a"))
	write(t, "out/train-00009.jsonl", "mine\n")
	expectRefusal(t, options, "is named like a shard")
	options.Overwrite = true
	expectRefusal(t, options, "is named like a shard")
}

func TestASecondRunIsRefusedUntilTheFirstEnds(t *testing.T) {
	options := optionsFor(t, "c.jsonl", "jsonl")
	first := start(t, options, kept("a"))
	options.Overwrite = true
	expectRefusal(t, options, "c.jsonl is being written by another textmill run")
	must(t, first.Close(true))

	options.Overwrite = false
	run(t, options, kept("b"))
	expect(t, values(t, "c.jsonl", "text"), "a b")
}

func TestOverwriteReplacesAFileAndItsJournal(t *testing.T) {
	options := optionsFor(t, "c.jsonl", "jsonl")
	options.Overwrite = true
	for _, name := range []string{"c.jsonl", "c.jsonl.journal", "c.jsonl.rejects"} {
		write(t, name, "mine\n")
	}
	run(t, options, kept("a"), kept("b"))
	options.Pinned = nil
	run(t, options, kept("b"))
	expect(t, values(t, "c.jsonl", "text"), "b")
	expect(t, read(t, "c.jsonl.rejects"), "")
}

func TestOverwriteTakesFromAFolderOnlyWhatWeWrote(t *testing.T) {
	options := optionsFor(t, "out/", "jsonl")
	run(t, options, kept("a"), kept("b"), kept("c"))
	write(t, "out/notes.txt", "mine")
	options.Overwrite = true
	options.Layout.Format = "parquet"
	run(t, options, kept("a"))
	expect(t, shardTexts(t), map[string]string{"train-00000.parquet": "a"})
	expect(t, read(t, "out/notes.txt"), "mine")

	must(t, os.RemoveAll("out/.textmill")) // The card still shows whose shards they are.
	run(t, options, kept("b"))
	expect(t, shardTexts(t), map[string]string{"train-00000.parquet": "b"})

	must(t, os.RemoveAll("out/.textmill"))
	write(t, "out/README.md", "mine")
	expectRefusal(t, options, "--overwrite leaves it")
}
