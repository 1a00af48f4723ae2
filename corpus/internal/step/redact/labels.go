package redact

import (
	"iter"
	"slices"
	"strings"
	"unicode"
)

// Words that say what the number after them is. Each list has a space on both sides of every word.
const (
	phoneLabels = " tel ph phone telephone fon telefon telefono teléfono telefone téléphone tél tlf puh telefoon telefonnummer" +
		" rufnummer fax telefax mobile mob mobil móvil cell celular handy call dial whatsapp hotline helpline тел телефон 전화 전화번호 โทร "
	codeLabels = " isbn issn doi ean upc sku iban order invoice serial part model patent account tracking id version build zip blz konto "

	versionLabels = " v ver version versions versión versão versie версия release build firmware update patch" +
		" rev revision section chapter clause "
	networkLabels = " ip ips ipv address addresses adresse server servers dns host ping gateway resolver nameserver proxy "

	// fillers may stand between a label and its number.
	fillers = " us me him her them at on is was now today number numbers no nr nummer unter ist le au al el de "
)

// labelled reports whether before ends with one of labels, apart from fillers.
func labelled(before, labels string) bool {
	for word := range wordsBackward(before) {
		if !listed(fillers, word) {
			return listed(labels, word)
		}
	}
	return false
}

// mentions reports whether any of the last few words of before is in labels.
func mentions(before, labels string) bool {
	for word := range wordsBackward(before) {
		if listed(labels, word) {
			return true
		}
	}
	return false
}

// wordsBackward yields the last few words of s in lower case, back to a comma or another number.
func wordsBackward(s string) iter.Seq[string] {
	const reach = 40 // bytes
	return func(yield func(string) bool) {
		rest := s[max(0, len(s)-reach):]
		for {
			toWordEnd := strings.TrimRight(rest, " \u00a0\t\n:：.#-=(\"")
			rest = strings.TrimRightFunc(toWordEnd, func(r rune) bool { return unicode.IsLetter(r) && !unicode.Is(unicode.Han, r) })
			word := toWordEnd[len(rest):]
			if word == "" || !yield(strings.ToLower(word)) {
				return
			}
		}
	}
}

func listed(list, word string) bool { return strings.Contains(list, " "+word+" ") }

// hasUnspacedPhoneLabel reports whether before ends with a Chinese or Japanese word for a phone.
func hasUnspacedPhoneLabel(before string) bool {
	const reach = 24 // bytes
	before = strings.TrimRight(before[max(0, len(before)-reach):], " :：是为は")
	labels := []string{"电话", "電話", "手机", "手機", "手机号", "传真", "热线", "电话号码", "手机号码", "電話番号"}
	return slices.ContainsFunc(labels, func(label string) bool { return strings.HasSuffix(before, label) })
}
