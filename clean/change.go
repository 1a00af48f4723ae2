package clean

// A Change is what one rule did to a stretch of text. Before and After reach
// from the first word that differs to the last.
type Change struct {
	Rule, Before, After string
}

// A changeLog collects changes; a nil one ignores them.
type changeLog struct{ changes []Change }

func (l *changeLog) add(rule, before, after string) {
	if l == nil || before == after {
		return
	}
	// head and tail count the bytes that are the same at either end.
	shorter := min(len(before), len(after))
	head, tail := 0, 0
	for head < shorter && before[head] == after[head] {
		head++
	}
	for tail < shorter-head && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	// Widen the change to whole words.
	for head > 0 && before[head-1] > ' ' {
		head--
	}
	for tail > 0 && before[len(before)-tail] > ' ' {
		tail--
	}
	l.changes = append(l.changes, Change{rule, before[head : len(before)-tail], after[head : len(after)-tail]})
}
