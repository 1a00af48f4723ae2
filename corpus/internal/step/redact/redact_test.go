package redact

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var personal = map[string][]string{
	Email: {
		"ann@example.com", "a.b+tag@mail.example.co.uk", "O'Neil_7@EXAMPLE.ORG", "jörg@bücher.example", "иван@пример.рф",
		"x@xn--bcher-kva.example", "2025550143@sms.example", "ann (at) example.com", "ann[at]example[dot]com",
	},
	Phone: {
		"+1 415 555 0132", "+14155550132", "+1.415.555.0132", "+1.4155550132", "+1 (415) 555-0132", "(415) 555-0132", "(415)555-0132",
		"415-555-0132", "415.555.0132", "415 555 0132", "1-800-555-0199", "1‑800‑555‑0199", "1 (800) 555-0199",
		"+44 (0)20 7946 0001", "020 7946 0001", "07700 900123", "(020) 7946 0001", "(+48) 22 555 01 00", "+(65) 3155 0100",
		"030/2312 5000", "030 / 231 25-000", "(03 40) 55 50 10 10", "+49 (0)30 -23125000", "0049 30 23125000", "0171 3920000",
		"040 - 669 690 100",
		"01 99 00 12 34", "01.99.00.12.34", "+33\u00a01\u00a099\u00a000\u00a012\u00a034", "+34 612 345 678", "03-5550-1234", "010-5550-1234",
		"8 (495) 555-01-23", "+7 495 555-01-23", "138 0013 8000", "(11) 95550-1234", "+91 98765 43210",
	},
	IP: {"93.184.216.34", "203.0.113.7", "8.8.8.8", "2001:db8::1", "2a00:1450:4001:81b::200e", "2001:0DB8:0:0:0:0:2:1"},
}

var harmless = []string{
	"@ann", "ann@home", "logo@2x.png", "react@19.2.0", "git@example.com:a/b.git", "5 @ 3.50", "example.com/@ann.lee", "meet (at) noon",
	"2025-01-31", "31.01.2025", "01/31/2025", "01-03-2024 10:30", "01.03.24 - 05.03.24", "03/2019 - 12/2021", "1939-1945", "2019 2020 2021",
	"09.00-17.30", "08:00 - 12:00", "$2,500,000.00", "2.500.000 €", "1 250 000", "+12 500 000", "+1.250.000", "€ 250 300 1000",
	"250-300", "5000-10000",
	"3.14159265358", "+48.8583701", "0.123456789", "1700000000", "4111 1111 1111 1111", "DE89 3704 0044 0532 0130 00", "02134-1234",
	"ISBN 0-306-40615-2", "978-0-306-40615-7", "order 415-555-0132", "AB-415-555-0132", "10.1038/s41574-020-0362-8", "34 (12) 1234-1245",
	"01 02 03 04 05 06 07", "012 013 023 123", "550e8400-e29b-41d4-a716-446655440000", "mobile users: 4500000", "call 1 000 000 people",
	"1.2.3", "1.2.3.4", "v93.184.216.34", "version 93.184.216.34", "12.2.0.79", "120.0.6099.109", "Chrome/120.0.0.0", "1.3.6.1.4.1.311",
	"127.0.0.1", "10.1.2.3", "172.16.40.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "255.255.255.0", "224.0.0.251",
	"::1", "fe80::1", "fd00:1::2", "2024:01:02:03", "std::vector", "00:1A:2B:3C:4D:5E",
}

// Each item is tried in these sentences, in place of the star.
var sentences = []string{"*", "See * today.", "(*)", "First *, then more", "It ends with *.", "请联系*谢谢", "a\n*\nb"}

func expect(t *testing.T, text, want string) {
	t.Helper()
	if got := Text(text); got != want {
		t.Errorf("%q became %q, want %q", text, got, want)
	}
}

func TestPersonalDataIsReplaced(t *testing.T) {
	for placeholder, items := range personal {
		for _, item := range items {
			for _, sentence := range sentences {
				expect(t, strings.Replace(sentence, "*", item, 1), strings.Replace(sentence, "*", placeholder, 1))
			}
		}
	}
}

func TestOtherNumbersStay(t *testing.T) {
	for _, item := range harmless {
		for _, sentence := range sentences {
			text := strings.Replace(sentence, "*", item, 1)
			expect(t, text, text)
		}
	}
}

func TestContextDecides(t *testing.T) {
	expect(t, "Call us on 555-0132.", "Call us on [PHONE].")
	expect(t, "Tel.-Nr.: 03023125000", "Tel.-Nr.: [PHONE]")
	expect(t, "Phone # 4155550132", "Phone # [PHONE]")
	expect(t, "电话：13800138000。", "电话：[PHONE]。")
	expect(t, "Call on 2025-01-31.", "Call on 2025-01-31.")
	expect(t, "To order: 1-800-555-0199", "To order: [PHONE]")
	expect(t, "NY 10001 (212) 555-0132 24 hours", "NY 10001 [PHONE] 24 hours")
	expect(t, "+44 20 7946 0001 24 hours", "[PHONE] 24 hours")
	expect(t, "415-555-0132,415-555-0133 or 415-555-0134x12", "[PHONE],[PHONE] or [PHONE]x12")
	expect(t, "Sales+1 (415) 555-0132Support", "Sales[PHONE]Support")
	expect(t, "The DNS server is 8.8.4.4", "The DNS server is [IP]")
	expect(t, "http://93.184.216.34:8080/ and [2001:db8::1]:443", "http://[IP]:8080/ and [[IP]]:443")
	expect(t, "mailto:ann@example.com?subject=x 'bo@example.com'", "mailto:[EMAIL]?subject=x '[EMAIL]'")
	expect(t, "Write...ann@example.com으로", "Write...[EMAIL]으로")
}

func TestRedactingTwiceChangesNothing(t *testing.T) {
	pieces := append([]string{" ", " ", ",", ".", "-", "Tel. ", "7"}, harmless...)
	for _, placeholder := range []string{Email, Phone, IP} {
		pieces = append(pieces, personal[placeholder]...)
	}
	rapid.Check(t, func(t *rapid.T) {
		chosen := rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 4).Draw(t, "pieces")
		gap := rapid.SampledFrom([]string{"", " "}).Draw(t, "gap")
		once := Text(strings.Join(chosen, gap))
		if twice := Text(once); twice != once {
			t.Fatalf("%q became %q", once, twice)
		}
	})
}

// FuzzText checks that what is not a placeholder is the input, in order.
func FuzzText(f *testing.F) {
	f.Add("a@b.cd (+1) 415 555-0132, 2001:db8::1 8.8.8.8 x (at) y[dot]zz")
	f.Fuzz(func(t *testing.T, text string) {
		redacted := Text(text)
		withOnePlaceholder := strings.NewReplacer(Email, IP, Phone, IP).Replace(redacted)
		rest := text
		for part := range strings.SplitSeq(withOnePlaceholder, IP) {
			_, after, found := strings.Cut(rest, part)
			if !found {
				t.Fatalf("%q became %q", text, redacted)
			}
			rest = after
		}
	})
}

// BenchmarkFigures redacts the texts that cost most: nothing but digits and separators.
func BenchmarkFigures(b *testing.B) {
	for name, part := range map[string]string{"table": "12 345 ", "scores": "1-2 ", "mixed": "1 2-3/4 5-6/", "zeros": "0 01-0/"} {
		text := strings.Repeat(part, 1<<16)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				Text(text)
			}
		})
	}
}
