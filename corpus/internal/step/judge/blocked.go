package judge

import "textmill/corpus/internal/doc"

// Blocked returns the reject of a URL on a blocked host, which then need not be
// requested. Unlike Judge, it may be called from several goroutines.
func (j *Judge) Blocked(url string) *doc.Reject {
	if host := j.blocked.Match(url); host != "" && !j.options.Annotate {
		return doc.Rejectf("filter-blocked-host", "%s is listed in --block-hosts", host)
	}
	return nil
}
