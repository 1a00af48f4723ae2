package segment

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestSentences(t *testing.T) {
	// A bar marks each break.
	for _, marked := range []string{
		"Mrs. Okafor owes $12.75. |He rang at 9 a.m. on Friday.",
		"We met at 5 p.m. |She was late.",
		"J. R. R. Tolkien taught there. |So did C. S. Lewis.",
		"It is by J. A. Smith.",
		"The U.S. Senate met. |It sits in the U.S. |The House does too.",
		"Acme Inc. Chairman Roe spoke. |He runs Acme Inc. |It makes anvils.",
		"See Fig. 3 and No. 12. |I said no. |Nobody listened.",
		"1. Boil the water. |Add salt.",
		"It was built in 1820. |Nobody knows why.",
		`"Why?" she asked. |"Because." |Fine!`,
		"That is Tom's. |Mary has her own.",
		"They work in R&D. |Others sell nails, screws etc. |Prices vary.",
		"Open example.org/?Q=1 now. |Done?",
		"Am 3. Oktober kam z. B. Prof. Weiß zum 50. Jubiläum. |Es regnete.",
		"Das kostet ca. 3 Mio. Euro. |Zu viel.",
		"M. Dupont dit : « Vraiment ? » et sort. |Mme. Roy reste.",
		"La Sra. Gómez llegó. |¿Y tú?",
		"А. С. Пушкин жил на ул. Мойки. |Это известно.",
		"雨が降る。|「行こう。」と彼は言った。|本当？",
		"下雨了！|我们回家吧。",
		"बारिश हुई। |हम घर गए।",
		"A heading\n|Its text.\r\n\r\n|More\u2028|and more",
	} {
		want := strings.Split(marked, "|")
		for i := range want {
			want[i] = strings.TrimSpace(want[i])
		}
		if got := slices.Collect(Sentences(strings.ReplaceAll(marked, "|", ""))); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzSentencesLoseNothing(f *testing.F) {
	f.Add("Dr. No. 1. A.\n\xff. B? c\u0085 ")
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		got := slices.Collect(Sentences(text))
		for _, sentence := range got {
			if sentence == "" || strings.ContainsFunc(sentence, IsLineBreak) {
				t.Errorf("bad sentence %q", sentence)
			}
		}
		visible := func(s string) string {
			return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return unicode.IsSpace(r) || IsLineBreak(r) }), "")
		}
		if visible(strings.Join(got, "")) != visible(text) {
			t.Errorf("%q became %q", text, got)
		}
	})
}

func TestCountWordsMatchesFields(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("abcdefgh!~    \n\téж한\u00a0\u2003"))).Draw(t, "text")
		if got, want := CountWords(text), len(strings.Fields(text)); got != want {
			t.Fatalf("%d words, want %d", got, want)
		}
	})
}

func TestCountWordsWithoutSpaces(t *testing.T) {
	// Spaces mark the words, and are taken out for counting.
	for _, spaced := range []string{
		"我们 明天 早上 去 市场 买 一些 新鲜 的 蔬菜 和 水果。",
		"私 は 明日 の 朝 スーパー で 新しい 野菜 を 買い ます。",
		"พรุ่งนี้ เช้า เรา จะ ไป ตลาด เพื่อ ซื้อ ผัก และ ผลไม้",
		"我们 用 Python 写 了 300 行 代码。",
	} {
		want := len(strings.Fields(spaced))
		if got := CountWords(strings.ReplaceAll(spaced, " ", "")); got < want*3/4 || got > want*5/4 {
			t.Errorf("%s: %d words, want about %d", spaced, got, want)
		}
	}
}
