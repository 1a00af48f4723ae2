package inspect

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/format/rows"
)

// An Order says which of the matching records come first.
type Order int

// The orders. Length is in words.
const (
	Random Order = iota
	Shortest
	Longest
)

// A Selection chooses records. One must meet every condition that is set, and any item of a list.
type Selection struct {
	Size       int // the most records to return
	Order      Order
	Seed       uint64         // the same seed gives the same random records
	Hosts      []string       // each with its subdomains
	Languages  []string       // as the records name them; "pt" takes in "pt-BR"
	Pattern    *regexp.Regexp // searched for in the text; in a reject, the source and the detail
	Suspicious []string       // signs that the text went wrong; see Signs
	Rejected   bool           // choose among the rejects, not the documents
	Reasons    []string       // implies Rejected; "http" takes in "http-404"
}

// A Draw is the outcome of sampling.
type Draw struct {
	Records []*Record
	Read    int // records in all
	Matched int // those that met the conditions
	Damage  Damage
}

// Sample returns some records of a corpus. It holds only those in memory.
func Sample(ctx context.Context, c Corpus, s Selection) (*Draw, error) {
	signs, err := suspicionsNamed(s.Suspicious)
	if err != nil {
		return nil, err
	}
	s.Hosts = normalHosts(s.Hosts)
	read := 0
	chosen := reservoir[*Record]{size: s.Size}
	random := newRandom(s.Seed)
	consider := func(record *Record) {
		read++
		if s.matches(record) && (len(signs) == 0 || showsAny(record, signs)) {
			chosen.offer(s.Order.rank(record, random), func() *Record { return record })
		}
	}
	r := newReader(c)
	if s.Rejected || len(s.Reasons) > 0 {
		err = r.eachRequiredReject(ctx, consider)
	} else {
		err = r.eachDocument(ctx, consider)
	}
	if err != nil {
		return nil, err
	}
	return &Draw{Records: chosen.items(), Read: read, Matched: chosen.offered, Damage: r.damage}, nil
}

// rank is lowest for the record that comes first.
func (o Order) rank(r *Record, random *rand.Rand) int64 {
	switch o {
	case Shortest:
		return int64(r.words())
	case Longest:
		return -int64(r.words())
	}
	return random.Int64()
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// eachRequiredReject visits the rejects, and fails if there is no file of them.
func (r *reader) eachRequiredReject(ctx context.Context, visit func(*Record)) error {
	files, err := r.rejectFiles(ctx)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		_, noCorpus := rows.Files(ctx, r.files, r.Names)
		return cmp.Or(noCorpus, fmt.Errorf("there are no rejects beside %s; name their file with --rejects", labels(r.Names)))
	}
	return r.eachReject(ctx, files, visit)
}

// normalHosts spells hosts as records do, whether they come as "Bücher.example" or in a whole URL.
func normalHosts(hosts []string) (normal []string) {
	for _, host := range hosts {
		host = strings.TrimLeft(strings.TrimSpace(host), "*.")
		if !strings.Contains(host, "://") {
			host = "http://" + host
		}
		if url, ok := weburl.Resolve("", host); ok {
			host = weburl.Host(url)
		}
		normal = append(normal, host)
	}
	return normal
}

func (s *Selection) matches(r *Record) bool {
	if len(s.Hosts) > 0 && !fitsAny(r.host(), s.Hosts, isInDomain) {
		return false
	}
	if !fitsAny(r.language(), s.Languages, isKindOf) || !fitsAny(r.reason, s.Reasons, isKindOf) {
		return false
	}
	return s.Pattern == nil || s.Pattern.MatchString(r.Text) || (r.isReject() && s.Pattern.MatchString(r.get("source")))
}

// fitsAny reports whether value fits one of those that are wanted. An empty list wants all.
func fitsAny(value string, wanted []string, fits func(value, want string) bool) bool {
	return len(wanted) == 0 || slices.ContainsFunc(wanted, func(want string) bool { return fits(value, want) })
}

func isInDomain(host, domain string) bool { return strings.HasSuffix("."+host, "."+domain) }

// isKindOf reports whether name is family, or starts with it and a hyphen or underscore.
func isKindOf(name, family string) bool {
	rest, found := strings.CutPrefix(strings.ToLower(name), strings.ToLower(strings.TrimSpace(family)))
	return found && (rest == "" || rest[0] == '-' || rest[0] == '_')
}
