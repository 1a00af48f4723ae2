package filter

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"textmill/corpus/internal/doc"
	"textmill/corpus/internal/doc/weburl"
	"textmill/internal/filetype"
)

const (
	maxHostLine = 1 << 20
	maxHeading  = 10 // lines of title and header above the first host
)

// ReadHosts reads a list of hosts. An entry is a name, a URL, *.name or ||name^; spaces, commas or line breaks
// part entries. Skipped are a hosts file's addresses, comments after # or a first !, and a table's header and notes.
func ReadHosts(file []byte) ([]string, error) {
	found := filetype.Sniff(file)
	if len(file) > 0 && !found.IsText() {
		return nil, fmt.Errorf("it is no list of hosts, but %s", found.Describe())
	}
	text, _ := found.Decode(file)
	var hosts []string
	var heading error // A first line without a host is a heading only if hosts follow.
	number := 0
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
		number++
		if len(line) > maxHostLine {
			return nil, fmt.Errorf("line %d is longer than 1 MiB; list one host a line", number)
		}
		inLine, err := hostsIn(line)
		hosts = append(hosts, inLine...)
		if err == nil {
			continue
		}
		err = fmt.Errorf("line %d: %w", number, err)
		if len(hosts) > 0 || number > maxHeading || !mayBeHeading(line) {
			return nil, err
		}
		heading = cmp.Or(heading, err)
	}
	if len(hosts) == 0 {
		return nil, heading
	}
	return hosts, nil
}

func mayBeHeading(line string) bool {
	return !strings.ContainsAny(line, "<{") && !slices.ContainsFunc(entries(line), isDotted)
}

// hostsIn takes a word without a dot for a host only if it stands alone.
// Otherwise the note in "example.com,news" would block a top-level domain.
func hostsIn(line string) (hosts []string, err error) {
	headers := []string{"host", "hosts", "hostname", "domain", "domains", "site", "sites", "website", "url", "urls", "link", "name"}
	words := entries(line)
	for _, word := range words {
		host := weburl.Host(strings.TrimLeft(strings.TrimSuffix(word, "^"), "|*."))
		standsAlone := len(words) == 1 && !slices.Contains(headers, strings.ToLower(word))
		if isHost(host) && (isDotted(word) || standsAlone) {
			hosts = append(hosts, host)
		}
	}
	if len(hosts) == 0 && len(words) > 0 {
		return nil, fmt.Errorf("%.80q is not a host name; list one host a line, such as example.com", words[0])
	}
	return hosts, nil
}

func entries(line string) []string {
	line, _, _ = strings.Cut(strings.TrimSpace(line), "#")
	if strings.HasPrefix(line, "!") || strings.HasPrefix(line, "[Adblock") || strings.HasPrefix(line, "@@") {
		return nil
	}
	fields := strings.FieldsFunc(line, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\u00a0\u200b\ufeff,;\"'“”", r) })
	if len(fields) < 2 || !isAddress(fields[0]) {
		return fields
	}
	// A line of a hosts file is an address, a name, and perhaps its aliases.
	names := fields[1:]
	isName := isDotted(names[0]) && !isAddress(names[0])
	switch {
	case !isName && !isSinkhole(fields[0]):
		return fields
	case !slices.ContainsFunc(names, isDotted):
		return names[:1]
	}
	return names
}

// isDotted reports whether word is an address, a name of several labels or a suffix such as .xyz, and no number.
func isDotted(word string) bool {
	host := weburl.Host(word)
	dot := strings.LastIndexByte(host, '.')
	hasSuffix := dot >= 0 && dot+2 < len(host) && host[dot+1] >= 'a'
	return hasSuffix || isAddress(host)
}

// isSinkhole reports whether address is one to which a hosts file sends the names that it blocks.
func isSinkhole(address string) bool {
	ip, _ := netip.ParseAddr(address)
	return ip.IsLoopback() || ip.IsUnspecified()
}

func isAddress(s string) bool {
	_, err := netip.ParseAddr(s)
	return err == nil
}

func isHost(s string) bool {
	isName := s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789.-_") == ""
	return isName || isAddress(s)
}

// Hosts is a set of hosts, each with all its subdomains.
type Hosts map[string]struct{}

// NewHosts returns the set of the given hosts.
func NewHosts(names []string) Hosts {
	hosts := make(Hosts, len(names))
	for _, name := range names {
		hosts[weburl.Host(name)] = struct{}{}
	}
	return hosts
}

// Blocked returns the failure of a document from a host that is listed.
func Blocked(host string) doc.Failure {
	return doc.Failure{Rule: "blocked-host", Detail: host + " is listed in --block-hosts"}
}

// Match returns the member that covers the host of url, or "".
func (h Hosts) Match(url string) string {
	if len(h) == 0 || !strings.Contains(url, "://") {
		return ""
	}
	for host := weburl.Host(url); host != ""; _, host, _ = strings.Cut(host, ".") {
		if _, ok := h[host]; ok {
			return host
		}
		if isAddress(host) {
			break // It has no parent domain.
		}
	}
	return ""
}
