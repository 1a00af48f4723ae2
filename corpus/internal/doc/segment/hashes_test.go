package segment

import (
	"slices"
	"strings"
	"testing"
)

// scan returns the words of text, in a Words that held others before.
func scan(text string) *Words {
	var w Words
	w.Scan("Something else came first: 1 2 | 3.")
	w.Scan(text)
	return &w
}

func TestScanCounts(t *testing.T) {
	w := scan("Voilà : 3,50 | * l'été\u00a0» → x2")
	got := []int{len(w.Hashes), w.Numbers, w.Symbols, w.Chars, w.Visible, w.NonASCII, w.Length(0, 1), w.Length(1, 2)}
	if want := []int{4, 1, 2, 29, 21, 3, 5, 7}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAnEditMovesNoDistantCut(t *testing.T) {
	for _, text := range []string{
		"山谷里的小镇每年秋天都要举办一次集市附近的农民带来苹果蜂蜜和手工编织的篮子",
		"เมืองเล็กในหุบเขาจัดตลาดนัดทุกฤดูหนาวชาวสวนนำผลไม้น้ำผึ้งและตะกร้าสานมาขาย",
	} {
		inserted := string([]rune(text)[5])
		plain := scan(text).Hashes
		edited := scan(inserted + text).Hashes
		if count := CountWords(text); len(plain) < count/2 || len(plain) > count*2 {
			t.Errorf("%d pieces for %d words", len(plain), count)
		}
		if tail := len(plain) - 3; !slices.Equal(plain[3:], edited[len(edited)-tail:]) {
			t.Errorf("%s: the cuts moved", text)
		}
	}
}

func TestOneCharacterRepeatedIsStillCut(t *testing.T) {
	for r := '一'; r < '一'+50; r++ {
		if pieces := len(scan(strings.Repeat(string(r), 70)).Hashes); pieces < 10 {
			t.Errorf("%c: %d pieces", r, pieces)
		}
	}
}
