package meta

import (
	"cmp"
	"net/url"
	"strings"

	"textmill/corpus/internal/read/html/walk"
)

func (r *reader) date() string {
	shown, revised := r.dateNearTitle()
	if declared := firstOf(r.dateOfArticle, r.dateInTags, r.dateInMicrodata); declared != "" {
		// Either is often the date of a revision or a migration, and publication came first.
		isBesideTitle := shown.iso != "" && -2 <= shown.distance && shown.distance <= 6
		if isBesideTitle && shown.iso < declared && !isSwapOf(shown.iso, declared) {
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

// isSwapOf reports whether two dates are readings of the same numbers: 2020-03-04 and 2020-04-03.
func isSwapOf(a, b string) bool {
	year, month, day := a[:4], a[5:7], a[8:]
	return b == year+"-"+day+"-"+month
}

// isProduct reports whether the page offers something for sale. Its dates are those of reviews, offers and deliveries.
func (r *reader) isProduct() bool {
	for i := range r.data {
		if name := r.data[i].schemaType; (name == "Product" || name == "ProductGroup") && r.data.isMain(i) {
			return len(r.articles) == 0
		}
	}
	return strings.Contains(r.tags.first("og:type"), "product")
}

// dateInCredit looks further down for a line such as "Published on".
func (r *reader) dateInCredit() string {
	const maxLabel = 60 // bytes before the date
	for _, text := range r.linesThatBegin(
		"published", "first published", "originally published", "posted", "post time", "post date", "date:", "asked",
		"veröffentlicht", "publié", "publicado", "pubblicato",
	) {
		if date, found := findDate(text, r.monthFirst()); found && date.from < maxLabel {
			return date.iso
		}
	}
	return ""
}

func (r *reader) dateOfArticle() string { return r.dateOfThings(r.articles) }

func (r *reader) dateOfWebPage() string { return r.dateOfThings(r.webPages) }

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

// dateTagRank says how surely a meta tag's name means the date of publication; 0 is not at all.
func dateTagRank(name string) int {
	switch {
	case !containsAny(name, "date", "publi", "issued", "created"):
		return 0
	case containsAny(name, "modif", "update", "expir", "valid", "event", "price"):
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
		isMarked := n.Size <= maxByline && (n.Tag == walk.Time || r.hints(node).has(hintDate))
		if !isMarked {
			continue
		}
		date := r.dateOfElement(node)
		if date != "" && !labelsOtherDay(strings.ToLower(r.smallText(n.Parent))) && !r.inTeaser(node) {
			return date
		}
	}
	return ""
}

// inTeaser reports whether a date stands in a small box with a link to another article: a linked heading that is not the title.
func (r *reader) inTeaser(node int32) bool {
	const (
		maxLevels   = 5
		maxNodes    = 120
		maxSize     = 600 // bytes
		minHeadline = 20  // bytes
	)
	for box := range r.ancestors(node, maxLevels) {
		if r.nodeCount(box) > maxNodes || r.Nodes[box].Size >= maxSize || r.holdsTitle(box) {
			break
		}
		for _, n := range r.Nodes[box:r.Nodes[box].End] {
			if n.Tag.IsHeading() && n.Size > minHeadline && r.Nodes[n.End-1].Flags&walk.InLink != 0 {
				return true
			}
		}
	}
	return false
}

// dateInURL recognizes "/2020/05/03/ferry" and "/ferry-20200503.html".
func (r *reader) dateInURL() string {
	const tooLate = "2040" // from this year on, eight digits are likelier an id
	for _, address := range r.addresses {
		u, err := url.Parse(address)
		if err != nil || len(address) > maxURL {
			continue
		}
		if date, found := findDate(u.Path, false); found {
			written, year := u.Path[date.from:date.to], date.iso[:4]
			if len(written) >= len("2000/1/1") && strings.HasPrefix(written, year) {
				return date.iso
			}
		}
		for part := range strings.FieldsFuncSeq(u.Path, func(r rune) bool { return strings.ContainsRune("/-_.", r) }) {
			if date := compactDate(part); date != "" && len(part) == len("YYYYMMDD") && date < tooLate {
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
	if date, found := findDate(value, r.monthFirst()); found {
		return date.iso
	}
	return cmp.Or(compactDate(value), timestampDate(value), unixDate(value))
}

// monthFirst reports whether the page is likely to write dates as in the United States.
func (r *reader) monthFirst() bool {
	language := r.Attr(walk.Root, "lang")
	return language == "" || strings.EqualFold(language, "en") || strings.EqualFold(language, "en-us")
}
