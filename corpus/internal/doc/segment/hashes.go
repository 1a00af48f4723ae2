package segment

import "unicode/utf8"

// Words holds the words of one text as hashes that ignore case and punctuation,
// so that filters and duplicate detection share one pass over it. A script
// without spaces is cut into pieces of its usual word length, at places that
// depend only on the neighbouring characters, so an edit moves no other cut.
//
// Stored signatures are made of the hashes, so they may never change.
type Words struct {
	Hashes   []uint64 // of each word that has a letter or digit; see IsPiece
	Ends     []int32  // Ends[i] is the number of letters and digits in Hashes[:i+1]
	Numbers  int      // words with digits and no letter
	Symbols  int      // runs of symbols that stand alone, such as "*" or "->"
	Chars    int      // characters of the text
	Visible  int      // those that are not spaces
	NonASCII int      // letters outside ASCII
	Unspaced int      // letters of scripts without spaces

	text   string
	spaces int
}

// A word's hash is FNV-1a over its characters.
const (
	fnvOffset = 14695981039346656037
	fnvPrime  = 1099511628211
)

const (
	lowerCaseBit = 0x20 // of an ASCII letter; digits have it set already
	pieceBit     = 1    // of a hash
	longestPiece = 4 * WholeWord
)

// Scan replaces the contents of w by the words of text. It is free if w holds them already.
func (w *Words) Scan(text string) {
	if text == w.text {
		return
	}
	*w = Words{Hashes: w.Hashes[:0], Ends: w.Ends[:0], Chars: len(text), text: text}
	var length int32
	for i := 0; i < len(text); {
		var next word
		next, i = w.readWord(text, i)
		if next.length == 0 {
			if next.kinds&symbol != 0 {
				w.Symbols++
			}
			continue
		}
		hash := next.hash << 1
		if next.shares > 0 {
			hash |= pieceBit
		}
		length += next.length
		w.Hashes = append(w.Hashes, hash)
		w.Ends = append(w.Ends, length)
		if next.kinds&letter == 0 {
			w.Numbers++
		}
	}
	w.Visible = w.Chars - w.spaces
}

// A word is the characters up to a space or a cut.
type word struct {
	hash   uint64
	kinds  class
	length int32 // in letters and digits
	shares int   // of its letters in scripts without spaces
}

// readWord reads the word at text[i] and the space after it, and counts their characters. It returns where the next word starts.
func (w *Words) readWord(text string, i int) (word, int) {
	current := word{hash: fnvOffset}
	var lastUnspaced rune
	for i < len(text) {
		if c := text[i]; c < utf8.RuneSelf {
			i++
			kind := asciiClasses[c]
			current.kinds |= kind
			if kind&(letter|digit) != 0 {
				current.hash = (current.hash ^ uint64(c|lowerCaseBit)) * fnvPrime
				current.length++
			} else if kind == space {
				w.spaces++
				break
			}
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		i += size
		w.Chars -= size - 1
		kind := classOf(r)
		current.kinds |= kind
		if kind == space {
			w.spaces++
			break
		}
		if kind != letter {
			continue
		}
		current.hash = (current.hash ^ uint64(fold(r))) * fnvPrime
		current.length++
		w.NonASCII++
		share := WordShare(r)
		if share == 0 {
			continue
		}
		w.Unspaced++
		current.shares += share
		if current.shares >= longestPiece || pairHash(lastUnspaced, r) < share {
			break
		}
		lastUnspaced = r
	}
	return current, i
}

// pairHash spreads pairs of characters evenly from 0 to WholeWord, so it is under a share with the chance of that share.
func pairHash(a, b rune) int {
	hash := (uint64(a)<<21 | uint64(b)) * 0x9E3779B97F4A7C15
	return int((hash >> 32) * WholeWord >> 32)
}

// IsPiece reports whether a hash is that of a piece of a script without spaces.
func IsPiece(hash uint64) bool { return hash&pieceBit != 0 }

// Length returns the number of letters and digits in the n words from the i-th on.
func (w *Words) Length(i, n int) int {
	if i == 0 {
		return int(w.Ends[n-1])
	}
	return int(w.Ends[i+n-1] - w.Ends[i-1])
}
