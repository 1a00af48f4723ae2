package run

// A lane emits outcomes in the order in which their places were taken, however
// the work on them overtakes.
type lane struct {
	run     *run
	places  chan chan outcome
	drained chan struct{}
}

// newLane's length is how far the work may run ahead of one slow page.
func (r *run) newLane() *lane {
	l := &lane{run: r, places: make(chan chan outcome, 128*r.Workers), drained: make(chan struct{})}
	go func() {
		defer close(l.drained)
		for place := range l.places {
			select {
			case o := <-place:
				r.emit(o)
			case <-r.ctx.Done():
				return
			}
		}
	}()
	return l
}

// reserve takes the next place. Sending its outcome never blocks.
func (l *lane) reserve() chan<- outcome {
	place := make(chan outcome, 1)
	select {
	case l.places <- place:
	case <-l.run.ctx.Done():
	}
	return place
}

func (l *lane) emit(o outcome) { l.reserve() <- o }

// close waits until every place has been emitted.
func (l *lane) close() {
	close(l.places)
	<-l.drained
}
