package doc

import (
	"fmt"
	"net/http"
	"strconv"

	"github.com/dustin/go-humanize"

	"textmill/internal/filetype"
)

// The reasons for a reject, beside "http-STATUS" and "filter-RULE".
const (
	BadInput       = "bad-input"
	DNS            = "dns"
	Connect        = "connect"
	TLS            = "tls"
	Timeout        = "timeout"
	Truncated      = "truncated"
	Redirects      = "redirects"
	PrivateAddress = "private-address"
	Robots         = "robots"
	OptOut         = "opt-out"
	TooLarge       = "too-large"
	NotText        = "not-text"
	Killed         = "killed"
	NoText         = "no-text"
	Garbled        = "garbled"
	BotCheck       = "bot-check"
	Duplicate      = "duplicate"
	Language       = "language"
)

// A Reject says why an input is not in the corpus. It is one line of a rejects file.
type Reject struct {
	Source      string `json:"source"`
	Reason      string `json:"reason"`                 // a code such as "robots" or "http-404"
	Detail      string `json:"detail"`                 // a sentence for a person
	Attempts    int    `json:"attempts"`               // times that it was tried over the network
	Retryable   bool   `json:"retryable"`              // a rerun tries it again
	DuplicateOf string `json:"duplicate_of,omitempty"` // the id that was kept
}

// Rejectf returns a permanent reject. The run fills in its source.
func Rejectf(reason, format string, args ...any) *Reject {
	return &Reject{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

// RejectStatus returns a permanent reject for an HTTP status.
func RejectStatus(status int) *Reject {
	code := strconv.Itoa(status)
	if text := http.StatusText(status); text != "" {
		return Rejectf("http-"+code, "the server answered %s %s", code, text)
	}
	return Rejectf("http-"+code, "the server answered %s", code)
}

// RejectSize returns the reject of a page over the limit.
func RejectSize(limit int64) *Reject {
	return Rejectf(TooLarge, "it is larger than %s; raise --max-size to keep it", humanize.IBytes(uint64(limit)))
}

func (r *Reject) Error() string { return r.Reason + ": " + r.Detail }

// RejectType returns the reject of a document that no reader takes.
func RejectType(found filetype.Type) *Reject {
	return Rejectf(NotText, "it is %s, which textmill does not read", found.Describe())
}

// Reject returns the reject of a document that fails a filter.
func (f Failure) Reject() *Reject {
	if f.Rule == Language {
		return &Reject{Reason: Language, Detail: f.Detail}
	}
	return &Reject{Reason: "filter-" + f.Rule, Detail: f.Detail}
}

// RejectUnreadable returns the reject of a file that cannot be read now, and that a rerun tries again.
func RejectUnreadable(err error) *Reject {
	return &Reject{Reason: BadInput, Detail: fmt.Sprintf("it cannot be read: %v", err), Retryable: true}
}
