package clean

import (
	"strings"
	"testing"
)

// expect checks the Default profile, and that it has no more to do afterwards.
func expect(t *testing.T, text, want string) {
	t.Helper()
	if got := Default.Text(text); got != want {
		t.Errorf("Text(%q)\n got %q\nwant %q", text, got, want)
	}
	if again := Default.Text(want); again != want {
		t.Errorf("Text(%q) = %q, want no change", want, again)
	}
}

func expectKept(t *testing.T, text string) {
	t.Helper()
	expect(t, text, text)
}

func TestCharacters(t *testing.T) {
	expect(t, "", "")
	expect(t, " \n\t\n", "")
	expect(t, "‘Tide’s out,’ „Jan“ said…", `'Tide's out,' "Jan" said...`)
	expect(t, "Ada† left ▼ early, with ♥\ufe0f from Bo†.", "Ada left early, with from Bo.")
	expect(t, " five\u00a0\u202fknots \t due\fnorth ", "five knots due north")
	expect(t, "\ufefflight\u00adhouse\u200b\x00\x7f\u009b keeper\u202e", "lighthouse keeper")
	expect(t, "a \x1b[1;31mred\x1b[0m buoy", "a red buoy")
	expect(t, "it\u0092s late", "it's late")
	expect(t, "Zu\u0308rich, \u1112\u1161\u11ab", "Zürich, 한")
	expect(t, "one\u2029two\u2028three", "one\n\ntwo three")
	expectKept(t, "نامه\u200cها 👨\u200d🚀 «ﬁn» x² ½ \ufffd")
}

func TestStrayBytesBecomeReplacementCharacters(t *testing.T) {
	expect(t, "na\xefve \x93\x94 café", "na\ufffdve \ufffd\ufffd café")
	expect(t, "Type `a\xe9`.", "Type `a\ufffd`.")
	expect(t, "```\na\xe9\n```", "```\na\ufffd\n```")
	expect(t, "\xff\xfea\x00", "\ufffd\ufffda") // Only Copy follows the byte order mark of UTF-16.
}

func TestEntities(t *testing.T) {
	expect(t, "rope &amp; tar, &quot;cr&egrave;me&quot;, Bo&#39;s, Bo&#x2019;s", `rope & tar, "crème", Bo's, Bo's`)
	expect(t, "a &amp;amp;amp;lt; b&nbsp;c", "a < b c")
	expect(t, "&"+strings.Repeat("amp;", 1000), "&")
	expectKept(t, "R&D; AT&T; ?a=1&copy=2&notes; &#xfffc; &#xd800;")
	expectKept(t, "In HTML, write &lt; for a less-than sign.")
	expectKept(t, "Type `&amp;` there.")
}

func TestReferences(t *testing.T) {
	expect(t, "Sunk in 1912[1][22], it seems [3].", "Sunk in 1912, it seems.")
	expect(t, "It sank.[4] Nobody[٣] knew[citation needed] why.[a][note 2]", "It sank. Nobody knew why.")
	expect(t, "It sank.[4]Nobody knew.", "It sank. Nobody knew.")
	expect(t, "Type [1]... there.", "Type ... there.")
	expect(t, "Others agree [1], [2], [5]–[7].", "Others agree.")
	expect(t, "Others[2,3] agree [4, 6-9].", "Others agree.")
	expect(t, "Bo's[1] iPhone[2] fell 9 m[3] near the café[4].", "Bo's iPhone fell 9 m near the café.")
	expect(t, "船が沈んだ[1]という[2]。", "船が沈んだという。")
	expect(t, "\ufffc[1] and [2]\ufffc, \ufffc[3]\ufffc", "\ufffc and \ufffc, \ufffc \ufffc")
	expect(t, "[1] Lloyd, p. 4\n[2] Reed, p. 9", "Lloyd, p. 4\n\nReed, p. 9")
}

func TestBrackets(t *testing.T) {
	expect(t, "[T]hey sail[ed] home [sic] in [1912].", "(T)hey sail(ed) home (sic) in (1912).")
	expect(t, "It lies in [0, 1] and returns [1, 2, 3].", "It lies in (0, 1) and returns (1, 2, 3).")
	expect(t, "[see http://example.org/a] or http://example.org/b[2]", "(see http://example.org/a) or http://example.org/b")
	expectKept(t, "Add a[1], sums[0], grid[i][2], row_ids[3], myList[4], sys.argv[1] and s[1:].")
	expectKept(t, `Set d["k"], int[] and []byte; then x = [1, 2] and total[5] = 6.`)
	expectKept(t, "Call sum([1, 2]) or rows()[1].")
	expectKept(t, "See http://[::1]/ and https://example.org/?tag[]=a&b[1]=c now.")
}

func TestBracketsOfCodeAreToldFromReferences(t *testing.T) {
	expectKept(t, "Take $rows[1], rows[n + 1], rows[n-1] and rows[1:].")
	expect(t, "The cafés[1] and an X-ray[2] of macOS[3] at 9 km/h[4] by 5 p.m[5] today.",
		"The cafés and an X-ray of macOS at 9 km/h by 5 p.m today.")
	expect(t, "It gives → [1, 2] and Output: [3, 4] here.", "It gives → (1, 2) and Output: (3, 4) here.")
	expect(t, "Bo said,[t]he tide[^2] rose.", "Bo said,(t)he tide rose.")
	expect(t, "It runs on [1] .NET too.", "It runs on .NET too.")
}

func TestUnderscores(t *testing.T) {
	expect(t, "Above\n________\nBelow", "Above\n\nBelow")
	expect(t, "Above\n\n    _ _ _ _\n\nBelow", "Above\n\nBelow")
	expect(t, "Name: _____ Port_____Date ____.", "Name: Port Date.")
	expectKept(t, "snake_case, __init__, _private, a___b and \ufffc___\ufffc")
}

func TestWrappedLines(t *testing.T) {
	expect(t, "The boat\nleft at\r\ndawn, in\rfog.\n", "The boat left at dawn, in fog.")
	expect(t, "\n\nFirst.\n \u00a0\n\n\nSecond.\nThird.", "First.\n\nSecond. Third.")
	expect(t, "a well-\nknown har\u00ad\nbour, pre-\nand post-war", "a well-known harbour, pre- and post-war")
	expect(t, "船は夜明けに、\n出た。", "船は夜明けに、出た。")
	expect(t, "เรือออก\nตอนเช้า", "เรือออกตอนเช้า")
	expect(t, "배가 새벽에\n떠났다.", "배가 새벽에 떠났다.")
	expect(t, "使用\nLinux", "使用 Linux")
	expect(t, "It was launched in\n1911. The crew was\n12. All came home.", "It was launched in 1911. The crew was 12. All came home.")
	expect(t, "The mate\n- a Dane - slept.", "The mate - a Dane - slept.")
	expect(t, "    The boat left\nat dawn.", "The boat left at dawn.")
	expect(t, "    “We leave,” she said,\n    and they left.", `"We leave," she said, and they left.`)
	expect(t, "It rained.  We sat\nand waited.  It hailed.", "It rained. We sat and waited. It hailed.")
	long := strings.Repeat("The tide rose. ", 12) + "It fell."
	expect(t, "Tides\n"+long+"\n"+long, "Tides\n\n"+long+"\n\n"+long)
}

func TestListsTablesAndHeadings(t *testing.T) {
	expectKept(t, "Pack:\n- rope\n- tar\nThen go.")
	expectKept(t, "1. Cast off\n2) Steer\n(c) Moor\n•Rest\n> Quoted")
	expect(t, "   * a rope that is\n     long enough\n     * tar", "* a rope that is long enough\n* tar")
	expectKept(t, "Name: Tern\nHome port: Cork")
	expect(t, "     * [1]Home |\n     * [2]Tides", "* Home |\n* Tides")
	expectKept(t, "Harbour Office\n4 Quay Street\nGalway")
	expectKept(t, "| Port | Tide |\n|---|---|\n| Cork | 4 m |")
	expect(t, "Port\tTide\nCork\t4 m", "Port | Tide\nCork | 4 m")
	expect(t, "Port    Tide\nGalway  5 m\nCork    4 m", "Port | Tide\nGalway | 5 m\nCork | 4 m")
	expect(t, "1.\tCast off\n2.\tSteer", "1. Cast off\n2. Steer")
	expect(t, "Before\n## Tides\nAfter", "Before\n\n## Tides\n\nAfter")
	expectKept(t, "Tides\n=====\nThey turn.")
}

func TestCode(t *testing.T) {
	expectKept(t, "Run:\n```py\nx  = y[1] # “…”\n\n\n\tz ____\n```\nDone.")
	expectKept(t, "~~~\na  [1]\n~~~")
	expectKept(t, "````\n```\na  [1]\n````")
	expectKept(t, "Run:\n\n    make  all\n\n\tls [ab]\n\nDone.")
	expectKept(t, "Run:\n    total = rows[1]\n    print(total)")
	expect(t, "It’s short, as\nyou see:\n>>> rows  [1]\n[4]", "It's short, as you see:\n>>> rows  [1]\n[4]")
	expectKept(t, "def first(rows):\n    return rows[1]")
	expectKept(t, "int main() {\n  puts(names[1]);\n}")
	expect(t, "Use `rows[1]  ‘x’` or ``a`[2]``[3], \ufffc “now”.", "Use `rows[1]  ‘x’` or ``a`[2]``, \ufffc \"now\".")
	expect(t, "A lone ` tick[1].", "A lone ` tick.")
	expect(t, "```\r\na\x00b\r\n```\r\n“c”", "```\nab\n```\n\"c\"")
	expect(t, "~~~~~~~~\n“Next”\n\n~~~\n\n“Last”", "~~~~~~~~\n\"Next\"\n\n~~~\n\n\"Last\"")
}

func TestStatements(t *testing.T) {
	for _, line := range []string{"free(p);", "if done:", "x = 1", "print(x, y)", "import os", "$ ls", "});"} {
		if !isStatement(line) {
			t.Errorf("%q is a statement", line)
		}
	}
	for _, line := range []string{"- x = 1", "the tide rose;", "for these and other reasons:", "page(s)", "import duties rose"} {
		if isStatement(line) {
			t.Errorf("%q is no statement", line)
		}
	}
}

func TestIndentedCodeIsToldFromQuotations(t *testing.T) {
	for _, line := range []string{"git add .", "Ls --all", "SELECT name", "> make all"} {
		expectKept(t, "    "+line)
	}
	for _, line := range []string{"(The boat", "船は", "- rope", "and they left.", "so -- it sank."} {
		expect(t, "    "+line, line)
	}
}

func TestCleanLinesCostNoAllocation(t *testing.T) {
	for _, line := range []string{"A plain line, with snake_case & \ufffc.", "Déjà vu à Zürich", "Рыба в Самаре", "船は夜明けに出た。"} {
		if n := testing.AllocsPerRun(10, func() { Default.Text(line) }); n > 0 {
			t.Errorf("Text(%q) allocates %v times", line, n)
		}
	}
}
