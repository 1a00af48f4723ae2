package run

import (
	"context"
	"fmt"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/format/rows"
	"textmill/corpus/internal/read/row"
	"textmill/internal/printable"
)

// checkCorpora returns the files that refine reads, each of which has the text column.
func (p *Plan) checkCorpora(ctx context.Context) ([]string, error) {
	if len(p.Inputs) == 0 {
		return nil, Usagef("there are no inputs; name a corpus, or - for standard input")
	}
	files, err := rows.Files(ctx, p.Store, p.Inputs)
	if err != nil {
		return nil, err
	}
	isOwn := p.ownFiles()
	files = slices.DeleteFunc(files, func(file string) bool { return !slices.Contains(p.Inputs, file) && isOwn(file) })
	if err := p.refuseOverlap(slices.Concat(p.Inputs, files)); err != nil {
		return nil, err
	}
	for _, file := range files {
		if file == rows.Stdin || isPipe(file) {
			continue
		}
		for _, err := range p.linesOf(ctx, file, p.TextKey) {
			if err != nil {
				return nil, err
			}
			break
		}
	}
	return files, nil
}

func isPipe(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// linesOf yields a corpus file's lines, or an error if its first rows have none of the keys.
func (p *Plan) linesOf(ctx context.Context, file string, textKeys ...string) iter.Seq2[rows.Line, error] {
	const patience = 1000 // lines
	return func(yield func(rows.Line, error) bool) {
		var held []rows.Line // until a row has shown a key
		shown := false
		for line, err := range rows.Read(ctx, p.Store, file, p.Stdin) {
			if err != nil {
				yield(line, err)
				return
			}
			held = append(held, line)
			shown = shown || hasAnyKey(line, textKeys)
			for ; shown && len(held) > 0; held = held[1:] {
				if !yield(held[0], nil) {
					return
				}
			}
			if len(held) == patience {
				break
			}
		}
		if len(held) > 0 {
			yield(rows.Line{}, noTextError(file, held, textKeys[0]))
		}
	}
}

func hasAnyKey(line rows.Line, keys []string) bool {
	object, err := rows.Parse(line.JSON)
	return err == nil && slices.ContainsFunc(keys, object.Has)
}

// noTextError says what the first lines of a file have in place of a text.
func noTextError(file string, lines []rows.Line, textKey string) error {
	for _, line := range lines {
		if object, err := rows.Parse(line.JSON); err == nil {
			keys := printable.Line(fmt.Sprintf("%.300s", strings.Join(object.Keys(), ", ")))
			return fmt.Errorf("%s has no column %q; --text-key names the one with the text (it has: %s)", file, textKey, keys)
		}
	}
	_, damaged := readRow(file, lines[0], textKey)
	return fmt.Errorf("%s does not start like a corpus: %s", file, damaged.Detail)
}

// placeOf stands in for the id or the source that a row lacks.
func placeOf(file string, line rows.Line) string { return file + ":" + strconv.Itoa(line.Number) }

func rawRow(file string, line rows.Line) (doc.Raw, *doc.Reject) {
	raw := doc.Raw{Source: placeOf(file, line), Line: line.Number, Body: line.JSON}
	if line.Damage != "" {
		return raw, doc.Rejectf(doc.BadInput, "line %d: %s", line.Number, line.Damage)
	}
	return raw, nil
}

func readRow(file string, line rows.Line, textKey string) (*doc.Doc, *doc.Reject) {
	raw, damaged := rawRow(file, line)
	if damaged != nil {
		return nil, damaged
	}
	return row.Read(raw, textKey)
}
