package main

import (
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/pflag"

	"textmill/clean"
)

// A value is a flag's parser.
type value struct {
	shown string // the default that help gives; the field stays zero, which package corpus reads as its default
	set   func(text string) error
}

func (v value) String() string        { return v.shown }
func (v value) Set(text string) error { return v.set(strings.TrimSpace(text)) }
func (v value) Type() string          { return "value" }

// A repeatable value adds to its field each time. Its type tells shell completion to offer the flag again.
type repeatable struct{ value }

func (repeatable) Type() string { return "stringArray" }

// Whether a number may be zero.
const (
	aboveZero = false
	orZero    = true
)

// assign stores a number that is in range. Zero is stored as -1, since package corpus reads 0 as its default.
func assign[T int | int64 | time.Duration](to *T, number T, zeroAllowed bool) error {
	switch {
	case number > 0:
		*to = number
	case number == 0 && zeroAllowed:
		*to = -1
	case zeroAllowed:
		return errors.New("it cannot be negative")
	default:
		return errors.New("it must be above 0")
	}
	return nil
}

func count(to *int, shown string, zeroAllowed bool) pflag.Value {
	return value{shown, func(text string) error {
		number, err := strconv.Atoi(text)
		if err != nil {
			return errors.New("write a whole number")
		}
		return assign(to, number, zeroAllowed)
	}}
}

func duration(to *time.Duration, shown string, zeroAllowed bool) pflag.Value {
	return value{shown, func(text string) error {
		length, err := time.ParseDuration(text)
		if err != nil {
			length, err = time.ParseDuration(text + "s")
		}
		if err != nil {
			return errors.New("write a duration such as 500ms or 2m, or a number of seconds")
		}
		return assign(to, length, zeroAllowed)
	}}
}

func size(to *int64, shown string) pflag.Value {
	return value{shown, func(text string) error {
		bytes, err := humanize.ParseBytes(text)
		if err != nil || bytes > math.MaxInt64 || strings.Contains(text, ",") {
			return errors.New("write a size such as 50KiB or 1.5GB")
		}
		return assign(to, int64(bytes), aboveZero)
	}}
}

func date(to *time.Time) pflag.Value {
	return value{"", func(text string) error {
		for _, layout := range []string{time.RFC3339, "2006-1-2"} {
			if parsed, err := time.Parse(layout, text); err == nil {
				*to = parsed
				return nil
			}
		}
		return errors.New("write a date as YYYY-MM-DD")
	}}
}

func profile(to *clean.Profile, shown string) pflag.Value {
	return value{shown, func(text string) (err error) {
		*to, err = clean.ParseProfile(text)
		return err
	}}
}

func word(to *string, shown string) pflag.Value {
	return value{shown, func(text string) error {
		*to = text
		return nil
	}}
}

// words takes names with commas between them.
func words(to *[]string, shown string) pflag.Value {
	return repeatable{value{shown, func(text string) error {
		*to = append(*to, strings.Fields(strings.ReplaceAll(strings.ToLower(text), ",", " "))...)
		return nil
	}}}
}

// numbers takes NAME=NUMBER pairs with commas between them.
func numbers(to *map[string]float64, example string) pflag.Value {
	return repeatable{value{"", func(text string) error {
		for pair := range strings.SplitSeq(text, ",") {
			name, digits, _ := strings.Cut(pair, "=")
			number, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
			if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
				return fmt.Errorf("write NAME=NUMBER, as in %s", example)
			}
			if *to == nil {
				*to = map[string]float64{}
			}
			(*to)[strings.TrimSpace(name)] = number
		}
		return nil
	}}}
}

func header(to *http.Header) pflag.Value {
	return repeatable{value{"", func(text string) error {
		name, content, ok := strings.Cut(text, ":")
		if !ok {
			return errors.New(`write "Name: value"`)
		}
		if *to == nil {
			*to = http.Header{}
		}
		to.Add(strings.TrimSpace(name), strings.TrimSpace(content))
		return nil
	}}}
}
