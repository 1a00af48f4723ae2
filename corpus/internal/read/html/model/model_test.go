package model

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"textmill/corpus/internal/read/html/walk"
)

func TestEmbeddedModel(t *testing.T) {
	if len(embedded) > 1_000_000 {
		t.Errorf("the model has %d bytes, more than 1 MB", len(embedded))
	}
	m := Embedded()
	if !bytes.Equal(m.Encode(), embedded) {
		t.Error("decoding and encoding changes the model")
	}
	for features, forest := range map[uint8]Forest{FirstFeatures: m.First, FastFeatures: m.Fast, AutoFeatures: m.Auto} {
		asksForOthers := func(tree Tree) bool { return slices.Max(tree.Features[:]) >= features }
		if len(forest) == 0 || slices.ContainsFunc(forest, asksForOthers) {
			t.Errorf("the forest of %d features is empty or asks for others; run make model", features)
		}
	}
}

// predictOne is the plain way to take one block through a forest.
func predictOne(forest Forest, m *Matrix, row int) (sum int32) {
	for _, tree := range forest {
		leaf := 0
		for d, feature := range tree.Features {
			if m.Column(int(feature))[row] >= tree.Cuts[d] {
				leaf |= 1 << d
			}
		}
		sum += int32(tree.Leaves[leaf])
	}
	return sum
}

func TestEightAtOnceMatchesOneByOne(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	forest := Embedded().Auto
	var m Matrix
	for _, rows := range []int{200, 1, 7, 8, 64, 65} {
		m.Reset(rows)
		for feature := range AutoFeatures {
			for row := range rows {
				m.Column(feature)[row] = uint8(random.IntN(Bins))
			}
		}
		want := make([]int32, rows)
		for row := range want {
			want[row] = predictOne(forest, &m, row)
		}
		if got := forest.Predict(&m, nil); !slices.Equal(got, want) {
			t.Errorf("%d rows: got %v, want %v", rows, got, want)
		}
	}
}

func TestScalesRiseWithinTheirBins(t *testing.T) {
	for name, scale := range map[string]func(int32) uint8{
		"count": count, "offset": offset,
		"ratio": func(n int32) uint8 { return ratio(n, 1000) },
		"odds":  func(n int32) uint8 { return odds(float32(n) / 100) },
	} {
		for n := int32(-200_000); n < 200_000; n++ {
			if scale(n) > scale(n+1) || scale(n+1) >= Bins {
				t.Fatalf("%s(%d) = %d, and then %d", name, n, scale(n), scale(n+1))
			}
		}
	}
}

func TestHints(t *testing.T) {
	for html, want := range map[string]Hints{
		`<nav><p>x`:                            Navigation,
		`<div class="siteFooter-2"><p>x`:       Footer,
		`<div id="COMMENTS"><button>x`:         Comments | Control,
		`<div role="main"><p class="navy">x`:   Main,
		`<div class="has-sidebar"><h1>Topic x`: 0,
	} {
		var o Outline
		o.Read(new(walk.Walker).Walk([]byte("<p>y</p>" + html)))
		if got := o.Hints(1); got != want {
			t.Errorf("%s: hints = %b, want %b", html, got, want)
		}
	}
}

func BenchmarkDecode(b *testing.B) {
	for b.Loop() {
		decode(embedded)
	}
}
