package meta

import (
	"net/url"
	"strconv"
	"strings"
	"time"

	"textmill/corpus/internal/read/html/walk"
)

func (r *reader) date() string {
	shown, revised := r.dateNearTitle()
	if declared := firstOf(r.dateInLinkedData, r.dateInTags, r.dateInMicrodata); declared != "" {
		// Either is often the date of a revision or a migration, and publication came first.
		if shown.iso != "" && shown.iso < declared && -2 <= shown.distance && shown.distance <= 6 && !isSwapOf(shown.iso, declared) {
			return shown.iso
		}
		return declared
	}
	if r.isProduct() {
		return ""
	}
	known := func(date string) func() string { return func() string { return date } }
	return firstOf(known(shown.iso), r.dateInURL, r.dateInCredit, known(revised), r.dateInMarkup, r.dateOfWebPage)
}

// isSwapOf reports whether two dates are readings of the same numbers, as of 03/04.
func isSwapOf(a, b string) bool { return a[:4] == b[:4] && a[5:7] == b[8:] && a[8:] == b[5:7] }

// isProduct reports whether the page offers something for sale. Its dates are those of reviews, offers and deliveries.
func (r *reader) isProduct() bool {
	for i := range r.data {
		if t := &r.data[i]; (t.types == "Product" || t.types == "ProductGroup") && r.data.isMain(i) {
			return len(r.articles) == 0
		}
	}
	return strings.Contains(r.tags.first("og:type"), "product")
}

// dateInCredit looks further down for a line such as "Published on".
func (r *reader) dateInCredit() string {
	for _, text := range r.linesThatBegin(
		"published", "first published", "originally published", "posted", "post time", "post date", "date:", "asked",
		"veröffentlicht", "publié", "publicado", "pubblicato",
	) {
		if when, ok := findDate(text, r.monthFirst()); ok && when.from < 60 {
			return when.iso
		}
	}
	return ""
}

func (r *reader) dateInLinkedData() string {
	return r.dateOfThings(r.articles)
}

func (r *reader) dateOfWebPage() string {
	return r.dateOfThings(r.webPages)
}

func (r *reader) dateOfThings(things []int) string {
	for _, i := range things {
		for _, value := range []string{r.data[i].published, r.data[i].created} {
			if date := r.parseDate(shortText(value)); date != "" {
				return date
			}
		}
	}
	return ""
}

func (r *reader) dateInTags() string {
	best, bestRank := "", 0
	for _, tag := range r.tags.list {
		if rank := dateTagRank(tag.name); rank > bestRank {
			if date := r.parseDate(r.tags.content(tag)); date != "" {
				best, bestRank = date, rank
			}
		}
	}
	return best
}

// dateTagRank says how surely a meta tag's name means the date of publication.
func dateTagRank(name string) int {
	switch {
	case !containsAny(name, "date", "publi", "issued", "created"), containsAny(name, "modif", "update", "expir", "valid", "event", "price"):
		return 0
	case name == "article:published_time":
		return 3
	case containsAny(name, "publish", "publication", "pubdate", "pub_date", "pub-date", "issued"):
		return 2
	case strings.HasSuffix(name, "date") || strings.HasSuffix(name, "created"):
		return 1
	}
	return 0
}

func (r *reader) dateInMicrodata() string {
	for node := range r.items("datePublished", "dateCreated") {
		if date := r.dateOfElement(node); date != "" {
			return date
		}
	}
	return ""
}

func (r *reader) dateOfElement(node int32) string {
	for _, name := range []string{"datetime", "content", "title", "data-time", "data-timestamp"} {
		if date := r.parseDate(r.Attr(node, name)); date != "" {
			return date
		}
	}
	return r.parseDate(r.smallText(node))
}

// dateInMarkup takes the first element that is marked as a date.
func (r *reader) dateInMarkup() string {
	for node := range r.elements() {
		n := &r.Nodes[node]
		if n.Size > maxByline || n.Tag != walk.Time && r.hints(node)&hintDate == 0 {
			continue
		}
		if date := r.dateOfElement(node); date != "" && !speaksOfOtherDay(strings.ToLower(r.smallText(n.Parent))) && !r.inTeaser(node) {
			return date
		}
	}
	return ""
}

// inTeaser reports whether a date stands with a link to another article: a linked heading that is not the title.
func (r *reader) inTeaser(node int32) bool {
	const maxTeaser = 120 // nodes
	for range 5 {
		if node = r.Nodes[node].Parent; node < 0 || r.Nodes[node].End-node > maxTeaser || r.heading >= 0 && r.Contains(node, r.Blocks[r.heading].Node) {
			break
		}
		for i := node; i < r.Nodes[node].End; i++ {
			if n := &r.Nodes[i]; n.Tag.IsHeading() && n.Size > 20 && r.Nodes[n.End-1].Flags&walk.InLink != 0 && r.Nodes[node].Size < 600 {
				return true
			}
		}
	}
	return false
}

func (r *reader) dateInURL() string {
	for _, address := range r.addresses {
		u, err := url.Parse(address)
		if err != nil || len(address) > maxURL {
			continue
		}
		if when, ok := findDate(u.Path, false); ok && when.to-when.from >= len("2000/1/1") && strings.HasPrefix(u.Path[when.from:], when.iso[:4]) {
			return when.iso
		}
		for part := range strings.FieldsFuncSeq(u.Path, func(r rune) bool { return strings.ContainsRune("/-_.", r) }) {
			if date := compactDate(part); date != "" && len(part) == len("20000101") && date < "2040" {
				return date
			}
		}
	}
	return ""
}

// parseDate reads a value that is meant to be a date. The day is the one written, whatever the time zone.
func (r *reader) parseDate(value string) string {
	if value == "" || len(value) > maxByline {
		return ""
	}
	if when, ok := findDate(value, r.monthFirst()); ok {
		return when.iso
	}
	if date := compactDate(value); date != "" {
		return date
	}
	if n, err := strconv.ParseInt(value[:min(len(value), 10)], 10, 64); err == nil && (len(value) == 10 || len(value) == 13) && n >= 1e9 && n < 2e9 {
		return time.Unix(n, 0).UTC().Format(time.DateOnly)
	}
	// Such as "Tue Mar 03 10:00:00 CET 2020".
	if fields := strings.Fields(value); len(fields) == 6 {
		when, _ := findDate(fields[1]+" "+fields[2]+" "+fields[5], false)
		return when.iso
	}
	return ""
}

// compactDate reads a value that begins with YYYYMMDD.
func compactDate(value string) string {
	n, err := strconv.Atoi(value[:min(len(value), 8)])
	if err != nil {
		return ""
	}
	return isoDate(n/10000, n/100%100, n%100)
}

// monthFirst reports whether the page is likely to write dates as in the United States.
func (r *reader) monthFirst() bool {
	language := r.Attr(walk.Root, "lang")
	return language == "" || strings.EqualFold(language, "en") || strings.EqualFold(language, "en-us")
}
