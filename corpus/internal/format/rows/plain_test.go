package rows

import "testing"

func TestPlainFormats(t *testing.T) {
	const text = "Mr. Holm owes €2.75. He pays\u2028on Friday.\r\n\n  Will he?\n"
	expect(t, string(AppendPlain([]byte("before\n"), "lines", text)), "before\nMr. Holm owes €2.75. He pays on Friday. Will he?\n")
	expect(t, string(AppendPlain(nil, "sentences", text)), "Mr. Holm owes €2.75.\nHe pays\non Friday.\nWill he?\n\n")
	expect(t, string(AppendPlain(nil, "text", "\n  code\n\nb\xff\n")), "  code\n\nb\uFFFD\n\n")
}
