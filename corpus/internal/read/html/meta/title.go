package meta

import (
	"net/url"
	"slices"
	"strings"
)

const maxTitle = 500 // bytes

// title prefers the heading that a reader sees, if it agrees with the titles
// that the page declares, since those are often reworded or carry the site's name.
func (r *reader) title() string {
	declared := r.declaredTitles()
	var bare []string // without the site's name
	for _, title := range declared {
		title = r.withoutSite(title)
		if !r.isSite(title) {
			bare = append(bare, title)
		}
	}
	heading, agrees := r.findHeading(bare)
	// A title element alone may be the same on all pages of a site; a title for sharing is not.
	isSpecific := len(bare) > 0 && (len(r.articles) > 0 || r.tags.first("og:title") != "")
	switch {
	case heading != "" && (agrees || !isSpecific):
		if strings.Contains(heading, " | ") && slices.Contains(declared, heading) {
			return r.withoutSite(heading)
		}
		return heading
	case len(bare) > 0:
		if block := r.blockWithText(bare[0]); block >= 0 {
			r.titleBlock = block
		}
		return bare[0]
	case len(declared) > 0:
		return declared[0]
	}
	return ""
}

// declaredTitles returns the distinct titles in the page's metadata, the most trusted first.
func (r *reader) declaredTitles() (titles []string) {
	headline := ""
	if len(r.articles) > 0 {
		headline = shortText(r.data[r.articles[0]].headline)
	}
	for _, title := range []string{
		r.tags.first("citation_title"), headline, r.tags.first("og:title"), r.tags.first("twitter:title"), r.tags.first("dc.title"), r.Title,
	} {
		if len(title) > maxTitle {
			title = strings.ToValidUTF8(title[:maxTitle], "")
		}
		title = tidy(title)
		if title != "" && !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	return titles
}

// findSiteNames returns the comparison keys of the names that the site goes by.
func (r *reader) findSiteNames() (keys []string) {
	const maxNames = 16
	add := func(name string) {
		key := comparisonKey(truncate(name, maxTitle))
		if len(key) > 1 && len(keys) < maxNames && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	add(tidy(r.tags.first("og:site_name")))
	add(r.tags.first("application-name"))
	for _, address := range r.addresses {
		u, err := url.Parse(address)
		if err != nil || !isWeb(u) {
			continue
		}
		host := strings.TrimPrefix(u.Hostname(), "www.")
		add(host)
		labels := strings.Split(host, ".")
		for _, label := range labels[:len(labels)-1] {
			if len(label) > 2 || len(labels) == 2 { // not the "en" or "co" of a longer host
				add(label)
			}
		}
	}
	for i := range r.data {
		if t := &r.data[i]; t.property == "publisher" || t.schemaType == "WebSite" {
			add(shortText(t.name))
		}
	}
	return keys
}

func (r *reader) isSite(text string) bool { return slices.Contains(r.siteNames, comparisonKey(text)) }

// mentionsSite reports whether a part of a title is mostly the site's name, or the start of it.
func (r *reader) mentionsSite(part string) bool {
	const minMatch, maxExtra = 4, 12 // bytes
	part = comparisonKey(part)
	return slices.ContainsFunc(r.siteNames, func(site string) bool {
		isLongerName := len(site) >= minMatch && strings.Contains(part, site) && len(part) <= len(site)+maxExtra // The Coast Times Online
		isShorterName := len(part) >= minMatch && strings.HasPrefix(site, part)                                  // Coast
		return part == site || isLongerName || isShorterName
	})
}

// withoutSite takes the names of the site and its section off the ends of a title.
func (r *reader) withoutSite(title string) string {
	separators := slices.DeleteFunc([]string{
		" | ", " - ", " – ", " — ", " · ", " • ", " » ", " « ", " › ", " :: ", " // ", " / ", " > ", " ~ ", "｜", "|", " -- ", "_", ": ", "-",
	}, func(separator string) bool { return !strings.Contains(title, separator) })

	title, found := r.withoutKnownSite(title, separators)
	// A bar is never part of a sentence, and a few words after a dash seldom are.
	for _, separator := range separators {
		at := strings.LastIndex(title, separator)
		if at <= 0 {
			continue
		}
		tail := title[at+len(separator):]
		isShortTail := strings.Count(tail, " ") < 4 && at > len(title)/3
		if strings.ContainsAny(separator, "|｜") || separator == " :: " {
			title = mainPart(strings.Split(title, separator))
		} else if !found && isShortTail && !isPartOfTitle(separator, tail) {
			title, found = title[:at], true
		}
	}
	return strings.TrimSpace(title)
}

// withoutKnownSite takes off a name that the page gives to its site.
func (r *reader) withoutKnownSite(title string, separators []string) (rest string, found bool) {
	for _, separator := range separators {
		if separator == "-" {
			continue
		}
		if at := strings.LastIndex(title, separator); at > 0 && r.mentionsSite(title[at+len(separator):]) {
			title, found = title[:at], true
		}
		if head, tail, _ := strings.Cut(title, separator); !found && tail != "" && r.isSite(head) {
			title, found = tail, true
		}
	}
	return title, found
}

// isPartOfTitle recognizes the separators in "Tides: a guide" and "north-south", but not in "渡轮恢复运行_海岸时报".
func isPartOfTitle(separator, tail string) bool {
	const firstCJK = 0x3000
	if separator == "_" || separator == "-" {
		return firstRune(tail) < firstCJK
	}
	return separator == ": " || separator == " / "
}

// mainPart returns the first part of a title, unless another is much longer.
func mainPart(parts []string) string {
	longest := slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
	if len(longest) > 3*len(parts[0]) {
		return longest
	}
	return parts[0]
}
