package journal

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"

	"textmill/corpus/internal/doc"
)

// A Kind says what became of an input. Journals store these numbers.
type Kind byte

const (
	Kept     Kind = 1 // it is a record
	Rejected Kind = 2 // it is a reject for good
	Passed   Kind = 3 // it is finished and was no page itself: an archive, or another address of a page
	Waiting  Kind = 4 // its Task is still to be tried
	Failed   Kind = 5 // its Task was tried, and a rerun tries again
	Noted    Kind = 6 // it is a reject of this run alone, as every run reads it anew; never stored
)

// Final reports whether nothing more will be done for the input.
func (k Kind) Final() bool { return k == Kept || k == Rejected || k == Passed }

// An Entry is what became of one input.
type Entry struct {
	Kind   Kind
	Key    doc.Key
	Reject *doc.Reject
	Task   []byte // how to fetch it again

	// Of a record.
	Line     []byte // stored only for an output that cannot be appended to
	Size     int    // of Line
	Split    string
	Language string
	Words    int

	// The dedup index, of records and of their duplicates.
	ID        string
	Signature []uint64
	Source    string

	// What a crawl learned from the page.
	URL         string
	Fingerprint uint64
}

var errMalformed = errors.New("malformed entry")

// appendTo encodes an entry: its kind and key, then texts with their lengths, then numbers, then the signature.
func (e *Entry) appendTo(dst []byte) []byte {
	var reject []byte
	if e.Kind == Rejected {
		reject, _ = json.Marshal(e.Reject) // Strings and numbers cannot fail.
	}
	dst = append(dst, byte(e.Kind))
	dst = append(dst, e.Key[:]...)
	for _, field := range [...][]byte{reject, e.Task, e.Line} {
		dst = appendField(dst, field)
	}
	for _, field := range [...]string{e.Split, e.Language, e.ID, e.Source, e.URL} {
		dst = appendField(dst, field)
	}
	for _, number := range [...]uint64{uint64(e.Size), uint64(e.Words), e.Fingerprint, uint64(len(e.Signature))} {
		dst = binary.AppendUvarint(dst, number)
	}
	for _, key := range e.Signature {
		dst = binary.LittleEndian.AppendUint64(dst, key)
	}
	return dst
}

func appendField[T string | []byte](dst []byte, field T) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(field))), field...)
}

// A decoder reads fields until one is malformed, and gives zeros from then on.
type decoder struct {
	rest []byte
	err  error
}

func (d *decoder) number() uint64 {
	number, size := binary.Uvarint(d.rest)
	if size <= 0 {
		d.rest, d.err = nil, errMalformed
		return 0
	}
	d.rest = d.rest[size:]
	return number
}

func (d *decoder) take(size uint64) []byte {
	if size > uint64(len(d.rest)) {
		d.rest, d.err = nil, errMalformed
	}
	if size == 0 || d.err != nil {
		return nil
	}
	taken := d.rest[:size:size]
	d.rest = d.rest[size:]
	return taken
}

func (d *decoder) field() []byte { return d.take(d.number()) }

func (d *decoder) entry() (e Entry, err error) {
	if head := d.take(uint64(1 + len(e.Key))); head != nil {
		e.Kind, e.Key = Kind(head[0]), doc.Key(head[1:])
	}
	reject := d.field()
	e.Task = d.field()
	e.Line = d.field()
	for _, field := range [...]*string{&e.Split, &e.Language, &e.ID, &e.Source, &e.URL} {
		*field = string(d.field())
	}
	e.Size = int(d.number())
	e.Words = int(d.number())
	e.Fingerprint = d.number()
	const keySize = 8
	keys := min(d.number(), math.MaxUint32) // so that a damaged count cannot overflow below
	for key := range slices.Chunk(d.take(keys*keySize), keySize) {
		e.Signature = append(e.Signature, binary.LittleEndian.Uint64(key))
	}
	if e.Kind < Kept || e.Kind > Failed {
		return e, errMalformed
	}
	if e.Kind == Rejected && d.err == nil {
		e.Reject = new(doc.Reject)
		return e, json.Unmarshal(reject, e.Reject)
	}
	return e, d.err
}
