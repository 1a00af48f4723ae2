//go:build ruleguard

// Package lint holds the rules that gocritic checks beside its own.
package lint

import "github.com/quasilyte/go-ruleguard/dsl"

func headerChangesState(m dsl.Matcher) {
	m.Match(
		`if $init; $_ { $*_ }`,
		`if $init; $_ { $*_ } else { $*_ }`,
		`if $init; $_ { $*_ } else if $*_ { $*_ }`,
		`if $init; $_ { $*_ } else if $*_ { $*_ } else { $*_ }`,
		`switch $init; { $*_ }`,
		`switch $init; $_ { $*_ }`,
	).
		Where(!m["init"].Text.Matches(`^\w+(, \w+)* := `)).
		At(m["init"]).
		Report("a header may only declare; put this statement on a line of its own")
}

func mixedConditions(m dsl.Matcher) {
	m.Match(`$_ && $_ || $_`, `$_ || $_ && $_`).
		Report("&& and || are mixed; name the parts, or put them in parentheses")
}
