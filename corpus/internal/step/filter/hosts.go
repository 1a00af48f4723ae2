package filter

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"net/netip"
	"slices"
	"strings"

	"textmill/corpus/internal/charset"
	"textmill/corpus/internal/doc/weburl"
)

const (
	maxHostLine = 1 << 20
	maxHeading  = 10 // lines of title and header above the first host
)

// ReadHosts reads a list of hosts. An entry is a name, a URL, *.name or ||name^; spaces, commas or line breaks
// part entries. Skipped are a hosts file's addresses, comments after # or a first !, and a table's header and notes.
func ReadHosts(r io.Reader) ([]string, error) {
	lines := bufio.NewScanner(charset.NewReader(r, 4096))
	lines.Buffer(nil, maxHostLine)
	lines.Split(scanAnyLines)
	var hosts []string
	var heading error // a first line without a host is one only if hosts follow
	number := 1
	for ; lines.Scan(); number++ {
		found, err := hostsIn(lines.Text())
		switch {
		case err != nil && len(hosts) == 0 && number <= maxHeading && !strings.ContainsAny(lines.Text(), "<{") && !slices.ContainsFunc(entries(lines.Text()), isDotted):
			heading = cmp.Or(heading, fmt.Errorf("line %d: %w", number, err))
		case err != nil:
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		hosts = append(hosts, found...)
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d is longer than 1 MiB; list one host a line", number)
	} else if err != nil || len(hosts) > 0 {
		return hosts, err
	}
	return nil, heading
}

// scanAnyLines is bufio.ScanLines, but a lone CR ends a line too.
func scanAnyLines(data []byte, atEOF bool) (int, []byte, error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// hostsIn takes a word without a dot for a host only if it stands alone.
// Otherwise the note in "example.com,news" would block a top-level domain.
func hostsIn(line string) (hosts []string, err error) {
	words := entries(line)
	for _, word := range words {
		host := weburl.Host(strings.TrimLeft(strings.TrimSuffix(word, "^"), "|*."))
		isHeader := slices.Contains([]string{"host", "hosts", "hostname", "domain", "domains", "site", "sites", "website", "url", "urls", "link", "name"}, strings.ToLower(word))
		if isHost(host) && (isDotted(word) || len(words) == 1 && !isHeader) {
			hosts = append(hosts, host)
		} else if err == nil {
			err = fmt.Errorf("%.80q is not a host name; list one host a line, such as example.com", word)
		}
	}
	if len(hosts) > 0 {
		return hosts, nil
	}
	return nil, err
}

func entries(line string) []string {
	line, _, _ = strings.Cut(strings.TrimSpace(line), "#")
	if strings.HasPrefix(line, "!") || strings.HasPrefix(line, "[Adblock") || strings.HasPrefix(line, "@@") {
		return nil
	}
	fields := strings.FieldsFunc(line, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\u00a0\u200b\ufeff,;\"'“”", r) })
	if len(fields) > 1 && isAddress(fields[0]) && (isDotted(fields[1]) && !isAddress(fields[1]) || isSinkhole(fields[0])) {
		fields = fields[1:]
		if len(fields) > 1 && !slices.ContainsFunc(fields, isDotted) {
			return fields[:1] // The others are its aliases.
		}
	}
	return fields
}

// isDotted reports whether word is an address, a name of several labels or a suffix such as .xyz, and no number.
func isDotted(word string) bool {
	host := weburl.Host(word)
	dot := strings.LastIndexByte(host, '.')
	return isAddress(host) || dot >= 0 && dot+2 < len(host) && host[dot+1] >= 'a'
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
	return s != "" && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789.-_") == "" || isAddress(s)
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
