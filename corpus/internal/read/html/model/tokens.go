package model

import "cmp"

// A Token is the hash of a word or name, and the place of its weights in a Lexicon.
type Token = uint16

// The hashes in this file are part of the model: any change to them calls for training it again.
const hashSeed uint32 = 0x811c9dc5

// caseBit is set in a small ASCII letter, and not in its capital.
const caseBit = 0x20

func mix(hash, value uint32) uint32 { return (hash ^ value) * 0x9e3779b1 }

func token(hash uint32) Token { return Token((hash ^ hash>>15) * 0x85ebca6b >> 16) }

// hashText hashes text without regard to the case of ASCII letters.
func hashText(s string) uint32 {
	hash := hashSeed
	for i := range len(s) {
		hash = mix(hash, uint32(s[i]|caseBit))
	}
	return hash
}

func (o *Outline) tokensIn(r Range) []Token { return o.Tokens[r.From:r.To] }

// A nameList is what the model takes from an attribute such as class or id.
type nameList struct {
	tokens    Range
	hints     Hints
	firstHash uint32 // of its first name
	known     bool
}

// readNames adds a token for each word in a list of names, and for each name of several words.
// Digits are left out, and a capital starts a word: "postBody-12" is post, body and postbody.
func (o *Outline) readNames(names string) nameList {
	const maxSize = 200
	names = names[:min(len(names), maxSize)]
	list := nameList{known: true, tokens: Range{From: int32(len(o.Tokens))}}
	add := func(hash uint32) {
		o.Tokens = append(o.Tokens, token(hash))
		list.hints |= hintsByWordHash[hash]
	}
	for at := 0; at <= len(names); at++ { // once for each name
		nameHash := hashSeed
		words := 0
		for at < len(names) && names[at] > ' ' {
			word := leadingWord(names[at:])
			if word == "" {
				at++
				continue
			}
			at += len(word)
			words++
			wordHash := hashSeed
			for _, c := range []byte(word) {
				wordHash = mix(wordHash, uint32(c|caseBit))
				nameHash = mix(nameHash, uint32(c|caseBit))
			}
			if len(word) > 1 {
				add(wordHash)
			}
		}
		if words > 1 {
			add(nameHash)
		}
		list.firstHash = cmp.Or(list.firstHash, nameHash)
	}
	list.tokens.To = int32(len(o.Tokens))
	return list
}

// leadingWord returns the ASCII capitals, and then the small letters, that s starts with.
func leadingWord(s string) string {
	end := 0
	for end < len(s) && 'A' <= s[end] && s[end] <= 'Z' {
		end++
	}
	for end < len(s) && 'a' <= s[end] && s[end] <= 'z' {
		end++
	}
	return s[:end]
}
