package doc

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
)

// A Key identifies an input. Its 96 bits keep a billion inputs apart and the
// set of finished ones small. Journals store keys, so KeyOf may never change.
type Key [12]byte

// KeyOf hashes the parts that make up an input's identity.
func KeyOf(parts ...string) Key {
	joined := make([]byte, 0, 5<<10) // On the stack, with room for the start of a file.
	for _, part := range parts {
		joined = binary.AppendUvarint(joined, uint64(len(part)))
		joined = append(joined, part...)
	}
	sum := sha256.Sum256(joined)
	return Key(sum[:len(Key{})])
}

// String returns the id of the input's record.
func (k Key) String() string { return hex.EncodeToString(k[:]) }
