package inspect

import (
	"net/http"
	"strconv"
	"strings"

	"textmill/corpus/internal/doc"
)

// A stage is a part of the way from an input to a document. It is named for what passes it.
type stage struct {
	name     string
	meanings map[string]string // by reason, or by family of reasons, such as "http"
}

func stages() []stage {
	return []stage{
		{"Valid", map[string]string{doc.BadInput: "Not a URL, a readable file or a whole record"}},
		{"Allowed", map[string]string{
			doc.Robots:         "Forbidden by robots.txt",
			doc.PrivateAddress: "A public page led to a private address",
			doc.OptOut:         "The page opts out of text mining",
		}},
		{"Fetched", map[string]string{
			doc.DNS:       "The host name did not resolve",
			doc.Connect:   "The connection failed",
			doc.TLS:       "The certificate or the handshake failed",
			doc.Timeout:   "No whole answer in time",
			doc.Truncated: "The page was cut off",
			doc.Redirects: "Redirects that led nowhere",
			doc.TooLarge:  "Over the size limit",
			"http":        "The server answered with an error",
		}},
		{"With text", map[string]string{
			doc.NotText:  "Neither HTML nor plain text",
			doc.Garbled:  "Read in the wrong encoding; --charset names the right one",
			doc.Killed:   "Extraction took too much time or memory",
			doc.NoText:   "The page has no main text",
			doc.BotCheck: "A challenge came in place of the page",
		}},
		{"In language", map[string]string{doc.Language: "Not in a language that was asked for"}},
		{"Past filters", map[string]string{"filter": "Failed this quality rule"}},
		{"Unique", map[string]string{doc.Duplicate: "Repeats a document that was kept"}},
		{name: otherChecks},
	}
}

// otherChecks is the stage of the reasons that no other has.
const otherChecks = "Past other checks"

// explainReason returns the name of a reason's stage, and what the reason means.
func explainReason(reason string) (stageName, meaning string) {
	for _, stage := range stages() {
		for family, meaning := range stage.meanings {
			if !isKindOf(reason, family) {
				continue
			}
			if status, err := strconv.Atoi(strings.TrimPrefix(reason, "http-")); err == nil {
				meaning = http.StatusText(status)
			}
			return stage.name, meaning
		}
	}
	return otherChecks, ""
}

// A funnelRow is what is left after one stage.
type funnelRow struct {
	Name       string
	Left, Lost int
	Reasons    []bar
}

// funnel groups the rejects by stage, and leaves out the stages that lost nothing.
func (s *Summary) funnel() []funnelRow {
	const reasonsInARow = 4
	left := s.inputs()
	funnel := []funnelRow{{Name: "Inputs", Left: left}}
	for _, stage := range stages() {
		lost := map[string]int{}
		for reason, n := range s.Rejects {
			if name, _ := explainReason(reason); name == stage.name {
				lost[reason] = n
			}
		}
		if n := sum(lost); n > 0 {
			left -= n
			funnel = append(funnel, funnelRow{Name: stage.name, Left: left, Lost: n, Reasons: topBars(lost, reasonsInARow, s.inputs())})
		}
	}
	return append(funnel, funnelRow{Name: "Kept", Left: left})
}
