package readable

import (
	"slices"
	"strings"
	"testing"

	"textmill/corpus/internal/read/html/walk"
)

func walked(html string) *walk.Page { return new(walk.Walker).Walk([]byte(html)) }

func TestVotesAreTracedToBlocks(t *testing.T) {
	prose := strings.Repeat("The pilot came aboard at dawn, took the wheel, and said nothing until noon. ", 5)
	p := walked(`<div class="menu"><a href="/">Home</a></div>` +
		`<div><p>` + prose + `<i hidden>unseen</i>` +
		`<div>` + prose + `<br><br><b>Fish</b> &amp; ` + prose + `</div></div>` +
		`<div class="sidebar">More</div>`)
	var v Voter
	for name, vote := range map[string]func(*walk.Page) []float32{"readeck": v.Readeck, "shiori": v.Shiori} {
		if got, want := vote(p), []float32{0, 1, 1, 1, 0}; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

func TestAffordable(t *testing.T) {
	for html, want := range map[string]bool{
		strings.Repeat("<div>", 200) + "text":                          true,
		strings.Repeat("<div>", 300) + "text":                          false,
		strings.Repeat("<div>", 200) + strings.Repeat("text", 200_000): false,
		strings.Repeat("<p>a", 200_000):                                false,
	} {
		if got := Affordable(walked(html)); got != want {
			t.Errorf("%.20s… of %d bytes: got %v", html, len(html), got)
		}
	}
}
