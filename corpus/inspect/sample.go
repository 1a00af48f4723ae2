package inspect

import (
	"context"
	"fmt"
	"iter"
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
	r := newReader(c)
	records, err := r.candidates(ctx, s)
	if err != nil {
		return nil, err
	}
	s.Hosts = normalHosts(s.Hosts)
	draw, chosen, random := &Draw{}, best[*Record]{size: s.Size}, newRandom(s.Seed)
	for rec, err := range records {
		if err != nil {
			return nil, err
		}
		if draw.Read++; !s.matches(rec) || len(signs) > 0 && !showsAny(rec, signs) {
			continue
		}
		rank := random.Int64()
		switch s.Order {
		case Shortest:
			rank = int64(rec.words())
		case Longest:
			rank = -int64(rec.words())
		}
		chosen.offer(rank, func() *Record { return rec })
	}
	draw.Records, draw.Matched, draw.Damage = chosen.items(), chosen.offered, r.damage
	return draw, nil
}

func newRandom(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func (r *reader) candidates(ctx context.Context, s Selection) (iter.Seq2[*Record, error], error) {
	if !s.Rejected && len(s.Reasons) == 0 {
		return r.documents(ctx), nil
	}
	names, err := r.rejectFiles(ctx)
	if err == nil && len(names) == 0 {
		if _, err = rows.Files(ctx, r.files, r.Names); err == nil {
			err = fmt.Errorf("there are no rejects beside %s; name their file with --rejects", labels(r.Names))
		}
	}
	return r.rejects(ctx, names), err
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
	return meets(s.Hosts, r.host, func(host, domain string) bool { return strings.HasSuffix("."+host, "."+domain) }) &&
		meets(s.Languages, r.language, isKindOf) &&
		meets(s.Reasons, func() string { return r.reason }, isKindOf) &&
		(s.Pattern == nil || s.Pattern.MatchString(r.Text) || r.reason != "" && s.Pattern.MatchString(r.get("source")))
}

func meets(wanted []string, get func() string, fits func(value, want string) bool) bool {
	if len(wanted) == 0 {
		return true
	}
	value := get()
	return slices.ContainsFunc(wanted, func(want string) bool { return fits(value, want) })
}

// isKindOf reports whether name is family, or starts with it and a hyphen or underscore.
func isKindOf(name, family string) bool {
	rest, found := strings.CutPrefix(strings.ToLower(name), strings.ToLower(strings.TrimSpace(family)))
	return found && (rest == "" || rest[0] == '-' || rest[0] == '_')
}
