package html

import "strings"

// cutTeX cuts prose around its first formula in TeX,
// which is "" if there is none. A single dollar sign is more often money.
func cutTeX(prose string) (before, formula, after string) {
	if strings.IndexByte(prose, '$') < 0 && strings.IndexByte(prose, '\\') < 0 {
		return prose, "", ""
	}
	for i := 0; i+1 < len(prose); i++ {
		closer := texCloser(prose[i : i+2])
		if closer == "" {
			continue
		}
		inner, _, closed := strings.Cut(prose[i+2:], closer)
		if !closed {
			break
		}
		end := i + len(inner) + 2*len(closer)
		if strings.ContainsAny(inner, `\=_^`) {
			return prose[:i], prose[i:end], prose[end:]
		}
		i = end - 1
	}
	return prose, "", ""
}

func texCloser(opener string) string {
	switch opener {
	case `$$`:
		return `$$`
	case `\(`:
		return `\)`
	case `\[`:
		return `\]`
	}
	return ""
}
