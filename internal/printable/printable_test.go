package printable

import "testing"

func TestEscapes(t *testing.T) {
	for _, c := range []struct{ given, text, line string }{
		{"plain é 水 \u200d\u200f\ufffd", "plain é 水 \u200d\u200f\ufffd", "plain é 水 \u200d\u200f\ufffd"},
		{"a\r\nb\rc\u2028d\te", "a\nb\nc\nd\te", "a b c d e"},
		{"\x1b[2J\x07\x7f", `\x1b[2J\x07\x7f`, `\x1b[2J\x07\x7f`},
		{"\u009b1m \x9b1m", `\x9b1m \x9b1m`, `\x9b1m \x9b1m`},
		{"a\u202eb\u2066c", `a\u202eb\u2066c`, `a\u202eb\u2066c`},
	} {
		if text, line := Text(c.given), Line(c.given); text != c.text || line != c.line {
			t.Errorf("%q gave %q and %q, want %q and %q", c.given, text, line, c.text, c.line)
		}
	}
}

func TestJSON(t *testing.T) {
	if got, want := string(JSON([]byte("[\"é\x7f\u009b\u202e\"]\n"))), `["é\u007f\u009b\u202e"]`+"\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
