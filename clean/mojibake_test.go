package clean

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
)

// misread returns text as a program would show it that took it for the given code page.
func misread(text string, page *charmap.Charmap) string {
	var out strings.Builder
	for _, b := range []byte(text) {
		r := page.DecodeByte(b)
		if r == '\ufffd' {
			r = rune(b) // as browsers do
		}
		out.WriteRune(r)
	}
	return out.String()
}

func TestMojibakeIsRepaired(t *testing.T) {
	for _, text := range []string{
		"déjà vu à Nîmes", "Österreich grüßt", "Sí, mañana", "AVÔ e irmã", "Łódź jest piękna", "Příliš žluťoučký kůň", "İstanbul'da kış",
		"Tiếng Việt", "Лодка ушла в море", "Το πλοίο έφυγε", "הסירה יצאה", "غادر القارب", "船は夜明けに出た。", "배가 떠났다", "เรือออก",
		"£5 — or €6", "20°C", "ahoy 🚢", "Acme™", "5 μm", "USB를 꽂아",
	} {
		expect(t, misread(text, charmap.Windows1252), text)
		expect(t, misread(text, charmap.ISO8859_1), text)
		expect(t, misread(misread(text, charmap.Windows1252), charmap.Windows1252), text)
	}
	expect(t, misread("Лодка ушла в море", charmap.Windows1251), "Лодка ушла в море")
	expect(t, misread("Bo’s boat", charmap.Windows1251), "Bo's boat")
	expect(t, misread("Příliš žluťoučký kůň", charmap.Windows1250), "Příliš žluťoučký kůň")
	expect(t, misread("Bo’s café", charmap.Macintosh), "Bo's café")
	expect(t, misread("Bo’s café", charmap.CodePage437), "Bo's café")
	expect(t, "lÂ’eau", "l'eau")
	expect(t, "moĹľe", "može")
	expect(t, "ACMEÂ®", "ACME®")
	expect(t, "caf&Atilde;&copy;", "café")
}

func TestMojibakeWithLostBytes(t *testing.T) {
	expect(t, "voilÃ , dÃ©jÃ  vu Ã Paris", "voilà, déjà vu à Paris")
	expect(t, "Ã la carte", "à la carte")
	expect(t, `tideâ€"and wind`, "tide—and wind")
	expect(t, "It sank.Â Nobody knew.Â", "It sank. Nobody knew.")
	expect(t, "â€œAhoyâ€ and â€œbyeâ€\ufffd", `"Ahoy" and "bye"`)
}

func TestMojibakeInCodeKeepsItsControlByte(t *testing.T) {
	expect(t, "```\nwaitâ\u0080¦ cafÃ©\n```", "```\nwait… cafÃ©\n```")
	expect(t, "Type `itâ\u0080\u0099s`.", "Type `it’s`.")
}

func TestCorrectTextIsNotRepaired(t *testing.T) {
	for _, text := range []string{
		"AMANHÃ É DIA", "«IRMÃ»", "MAÇÃ®", "NESCAFÉ®", "The letters Ã and Â are rare.", "»Fuß«", "«É»", "VÝŠKA, Úžas, TÚŽÍŠ", "2×£5, Ø½, 3×½",
		"PÅ–AV", "Ні, Ві, Сі, Рі", "РІВНЕ і СІЛЬ", "sin√π + 2√∞", "├─bin", "Âge", "HÄ«", "PERÚ—CHILE",
	} {
		expectKept(t, text)
	}
	expect(t, "“IRMÃ” e cafÃ©", `"IRMÃ" e café`)
	expect(t, "CAFÉ\u00a0!", "CAFÉ !")
	expect(t, "NESCAFÉ® cafÃ©", "NESCAFÉ® café")
	expect(t, "«\u00a0été\u00a0», voilà\u00a0», 3\u00a0×\u00a04, CAFÉ…", "« été », voilà », 3 × 4, CAFÉ...")
	expect(t, "„Spaß“, „víš“, OPÄ\u00adTOV", `"Spaß", "víš", OPÄTOV`)
}
