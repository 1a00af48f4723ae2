package output

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/output/journal"
)

func TestARunCarriesOnFromItsLastCheckpoint(t *testing.T) {
	for name, magic := range map[string]string{"c.jsonl": "{", "c.jsonl.gz": "\x1f\x8b", "c.jsonl.zst": "\x28\xb5\x2f\xfd"} {
		t.Run(name, func(t *testing.T) {
			options := optionsFor(t, name, "jsonl")
			killed := start(t, options, kept("a"))
			must(t, killed.Tick())
			must(t, killed.Add([]journal.Entry{kept("b")}, nil))
			must(t, killed.sink.sync(&state{})) // It reaches the file, but not the journal.
			killed.release()
			write(t, name, read(t, name)+`{"text":"cut o`)

			totals := run(t, options, kept("a"), kept("b"), kept("c"))
			expect(t, values(t, name, "text"), "a b c")
			expect(t, totals.Kept.Total(), Count{3, 3})
			finished := read(t, name)
			expect(t, strings.HasPrefix(finished, magic), true)
			run(t, options, kept("a"))
			expect(t, read(t, name), finished)
		})
	}
}

func TestAnEmptyCorpusIsAValidFile(t *testing.T) {
	for name, formatName := range map[string]string{"c.jsonl.gz": "jsonl", "c.jsonl.zst": "jsonl", "c.parquet": "parquet"} {
		run(t, optionsFor(t, name, formatName))
		expect(t, read(t, name) != "", true)
		expect(t, values(t, name, "text"), "")
	}
}

func TestShardsDoNotDependOnWhereARunWasKilled(t *testing.T) {
	all := []journal.Entry{kept("a"), keptIn("test", "x"), kept("b"), kept("c"), kept("longer than a whole shard"), kept("d")}
	for extension, layout := range map[string]Layout{
		".jsonl":    {Format: "jsonl"},
		".jsonl.gz": {Format: "jsonl", Compress: Gzip},
		".parquet":  {Format: "parquet"},
	} {
		for safe := range all {
			options := optionsFor(t, "out/", layout.Format)
			options.Layout.Compress = layout.Compress
			killed := start(t, options, all[:safe]...)
			must(t, killed.Tick())
			must(t, killed.Add([]journal.Entry{kept("1"), kept("2"), kept("3"), keptIn("test", "4")}, nil))
			must(t, killed.sink.sync(&state{}))
			killed.release()

			run(t, options, all...)
			expect(t, shardTexts(t), map[string]string{
				"train-00000" + extension: "a b",
				"train-00001" + extension: "c",
				"train-00002" + extension: "longer than a whole shard",
				"train-00003" + extension: "d",
				"test-00000" + extension:  "x",
			})
		}
	}
}

func TestATableWaitsInTheJournalUntilTheRunFinishes(t *testing.T) {
	options := optionsFor(t, "c.parquet", "parquet")
	must(t, start(t, options, kept("a")).Close(false))
	_, err := os.Stat("c.parquet")
	expect(t, os.IsNotExist(err), true)

	wider := kept("b")
	wider.Line = []byte(`{"text":"b","rank":7}` + "\n")
	run(t, options, wider)
	expect(t, values(t, "c.parquet", "text"), "a b")
	expect(t, values(t, "c.parquet", "rank"), " 7")

	must(t, os.Remove("c.parquet"))
	run(t, options)
	expect(t, values(t, "c.parquet", "rank"), " 7")
}

func TestFullTablesAreNotWrittenAgain(t *testing.T) {
	options := optionsFor(t, "out/", "parquet")
	options.Schema = &rows.Schema{}
	options.Schema.Observe(kept("a").Line)
	run(t, options, kept("a"), kept("b"), kept("c"))
	before, err := os.Stat("out/train-00000.parquet")
	must(t, err)
	run(t, options, kept("d"))
	after, err := os.Stat("out/train-00000.parquet")
	must(t, err)
	expect(t, os.SameFile(before, after), true)
	expect(t, shardTexts(t), map[string]string{"train-00000.parquet": "a b", "train-00001.parquet": "c d"})
}

func TestAStreamGetsItsRecordsAtEachPause(t *testing.T) {
	var stdout bytes.Buffer
	options := optionsFor(t, "", "jsonl")
	options.Stdout = &stdout
	o := start(t, options, kept("a"), rejected(journal.Rejected, "b"))
	must(t, o.Pause())
	expect(t, stdout.String(), string(kept("a").Line))
	must(t, o.Close(true))
	expect(t, snapshot(t), map[string]string{})
}

func TestATableCanBeStreamed(t *testing.T) {
	var stdout bytes.Buffer
	options := optionsFor(t, "", "parquet")
	options.Stdout = &stdout
	run(t, options, kept("a"), kept("b"))
	expect(t, strings.HasPrefix(stdout.String(), "PAR1"), true)
	write(t, "piped", stdout.String())
	expect(t, values(t, "piped", "text"), "a b")
}

func TestARerunKeepsOnlyTheFinalRejects(t *testing.T) {
	for _, name := range []string{"rejects.jsonl", "below/rejects.jsonl.gz"} {
		options := optionsFor(t, "c.jsonl", "jsonl")
		options.Rejects = name
		totals := run(t, options, rejected(journal.Rejected, "final"), rejected(journal.Failed, "again"), rejected(journal.Noted, "noted"))
		expect(t, values(t, name, "source"), "final again noted")
		expect(t, totals, Totals{Rejects: map[string]int{"timeout": 3}, Retryable: 1})

		totals = run(t, options, kept("final"), kept("again"))
		expect(t, values(t, name, "source"), "final")
		expect(t, values(t, "c.jsonl", "text"), "again")
		expect(t, totals.Rejects, map[string]int{"timeout": 1})
	}
}

func TestTheArchiveIsCutBackWithTheCorpus(t *testing.T) {
	options := optionsFor(t, "c.jsonl", "jsonl")
	options.WARC = "pages.warc"
	o := start(t, options)
	must(t, o.Add([]journal.Entry{kept("a")}, []byte("page a")))
	must(t, o.Close(false))
	safe := read(t, "pages.warc")
	write(t, "pages.warc", safe+"half of b")

	o = start(t, options)
	must(t, o.Add([]journal.Entry{kept("b")}, []byte("page b")))
	must(t, o.Close(true))
	expect(t, read(t, "pages.warc"), safe+"page b")
	expect(t, strings.HasPrefix(safe, "WARC/") && strings.HasSuffix(safe, "page a"), true)
}

func TestNoCheckpointFollowsAFailedWrite(t *testing.T) {
	options := optionsFor(t, "out/", "jsonl")
	o := start(t, options, kept("a"), kept("b"))
	must(t, os.Mkdir("out/train-00001.jsonl", 0o700)) // The next shard cannot be made.
	failure := o.Add([]journal.Entry{kept("c")}, nil)
	expect(t, failure != nil, true)
	expect(t, o.Close(true), failure)

	must(t, os.Remove("out/train-00001.jsonl"))
	run(t, options, kept("c"), kept("a"))
	expect(t, shardTexts(t), map[string]string{"train-00000.jsonl": "c a"})
}
