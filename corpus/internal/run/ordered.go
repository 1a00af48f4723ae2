package run

// An ordered emits outcomes in the order in which their places were taken, however
// the work on them overtakes.
type ordered struct {
	run     *run
	places  chan chan outcome
	drained chan struct{}
}

func (r *run) newOrdered() *ordered {
	const lead = 128 // how far a worker may run ahead of one slow page
	q := &ordered{run: r, places: make(chan chan outcome, lead*r.Workers), drained: make(chan struct{})}
	go func() {
		defer close(q.drained)
		for place := range q.places {
			select {
			case o := <-place:
				r.emit(o)
			case <-r.ctx.Done():
				return
			}
		}
	}()
	return q
}

// reserve takes the next place. Sending its outcome never blocks.
func (q *ordered) reserve() chan<- outcome {
	place := make(chan outcome, 1)
	select {
	case q.places <- place:
	case <-q.run.ctx.Done():
	}
	return place
}

func (q *ordered) emit(o outcome) { q.reserve() <- o }

// close waits until every place has been emitted.
func (q *ordered) close() {
	close(q.places)
	<-q.drained
}
