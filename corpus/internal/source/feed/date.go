package feed

import (
	"slices"
	"strings"
	"time"
)

// parseDate reads the dates of RFC 3339 and RFC 822 as they are written in
// practice. It keeps the day that the publisher wrote, at its last second, so
// that an entry is never older than it says. It returns the zero time if it finds none.
func parseDate(text string) time.Time {
	const maxLength = 100
	if len(text) > maxLength {
		return time.Time{}
	}
	words := strings.Fields(strings.ReplaceAll(text, ",", " "))
	if len(words) > 3 && isWeekday(words[0]) {
		words = words[1:]
	}
	spelled := strings.Join(words[:min(len(words), 3)], " ")
	numeric := strings.ReplaceAll(text[:min(len(text), len(time.DateOnly))], "/", "-")
	for _, form := range []struct {
		layout, text        string
		years, months, days int // the span of time that it names
	}{
		{time.DateOnly, numeric, 0, 0, 1},
		{"2 Jan 2006", spelled, 0, 0, 1},
		{"2 January 2006", spelled, 0, 0, 1},
		{"2 Jan 06", spelled, 0, 0, 1},
		{"Jan 2 2006", spelled, 0, 0, 1},
		{"January 2 2006", spelled, 0, 0, 1},
		{"2006-01", text, 0, 1, 0},
		{"2006", text, 1, 0, 0},
	} {
		// Software writes 1970 and the year 1 when it has no date.
		if date, err := time.Parse(form.layout, form.text); err == nil && date.Year() > 1970 {
			return date.AddDate(form.years, form.months, form.days).Add(-time.Second)
		}
	}
	return time.Time{}
}

func isWeekday(word string) bool {
	return len(word) >= 3 && slices.Contains([]string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}, strings.ToLower(word[:3]))
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
