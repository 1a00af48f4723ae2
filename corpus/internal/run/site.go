package run

import (
	"context"
	"sync"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
	"textmill/corpus/internal/fetch"
	"textmill/corpus/internal/source"
)

// A site is one input of a finder, and the discover.Getter for it.
type site struct {
	source.Input
	client *fetch.Client

	mu    sync.Mutex
	trail fetch.Trail
}

func (s *site) task(address string) task {
	return task{Ref: doc.Ref{Source: address, URL: address}, Trail: s.currentTrail()}
}

func (s *site) currentTrail() fetch.Trail {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.trail
}

// ref keeps the site's scheme a guess for as long as addresses are made from it.
func (s *site) ref(address string) doc.Ref {
	sameOrigin := weburl.Origin(address) == weburl.Origin(s.Ref.URL)
	return doc.Ref{Source: address, URL: address, Guess: s.Ref.Guess && sameOrigin}
}

func (s *site) Get(ctx context.Context, address string, maxSize int64) (doc.Raw, *doc.Reject) {
	visit := s.client.Visit(ctx)
	defer visit.Close()
	response, reject := visit.Get(fetch.Request{Ref: s.ref(address), Trail: s.requestTrail(), MaxSize: maxSize, AnyType: true})
	if reject != nil {
		return doc.Raw{}, reject
	}
	s.learn(response.Trail)
	return response.Raw(address), nil
}

func (s *site) Sitemaps(ctx context.Context, address string) []string {
	visit := s.client.Visit(ctx)
	defer visit.Close()
	sitemaps := visit.Sitemaps(s.ref(address), s.requestTrail())
	if len(sitemaps) > 0 && s.currentTrail().Origin == "" { // With no page read, only the name says who sent us on.
		s.learn(fetch.Trail{Origin: weburl.Origin(address), Public: fetch.TrailFrom(address).Public})
	}
	return sitemaps
}

func (s *site) requestTrail() fetch.Trail {
	trail := s.currentTrail()
	if trail.Origin == "" {
		trail.Origin = weburl.Origin(s.Ref.URL)
	}
	return trail
}

func (s *site) learn(trail fetch.Trail) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.trail = fetch.Trail{Origin: trail.Origin, Public: trail.Public || s.trail.Public}
}
