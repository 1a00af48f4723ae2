package clean

import "testing"

func TestUnspaced(t *testing.T) {
	for _, r := range "水ひカกກកကཀ。，ｶ𠀀" {
		if !Unspaced(r) {
			t.Errorf("%q is set without spaces", r)
		}
	}
	for _, r := range "aя한कა.“" {
		if Unspaced(r) {
			t.Errorf("%q is set with spaces", r)
		}
	}
}

func TestEndsSentence(t *testing.T) {
	for _, text := range []string{"It ran.", `"Did it?"`, "„Ja.“", "« Oui ! »", "回った。", "「回った」", "Τι;", "Այո:", "चला |", "هل؟", "And…"} {
		if !EndsSentence(text) {
			t.Errorf("%q ends a sentence", text)
		}
	}
	for _, text := range []string{"", "It ran", "first;", "these:", "a |", "(aside)", "回り、"} {
		if EndsSentence(text) {
			t.Errorf("%q ends no sentence", text)
		}
	}
}
