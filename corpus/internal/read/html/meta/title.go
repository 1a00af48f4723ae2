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
	r.sites = r.siteNames()
	var bare []string
	for _, title := range declared {
		if title = r.withoutSite(title); !r.isSite(title) {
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
		if block := r.blockThatReads(bare[0]); block >= 0 {
			r.heading = block
		}
		return bare[0]
	case len(declared) > 0:
		return declared[0]
	}
	return ""
}

// declaredTitles returns the distinct titles in the page's metadata, the most trusted first.
func (r *reader) declaredTitles() (titles []string) {
	add := func(title string) {
		if len(title) > maxTitle {
			title = strings.ToValidUTF8(title[:maxTitle], "")
		}
		if title = tidy(title); title != "" && !slices.Contains(titles, title) {
			titles = append(titles, title)
		}
	}
	add(r.tags.first("citation_title"))
	if len(r.articles) > 0 {
		add(shortText(r.data[r.articles[0]].headline))
	}
	add(r.tags.first("og:title"))
	add(r.tags.first("twitter:title"))
	add(r.tags.first("dc.title"))
	add(r.Title)
	return titles
}

// siteNames returns the keys of the names that the site goes by.
func (r *reader) siteNames() (names []string) {
	add := func(name string) {
		if name = key(name[:min(len(name), maxTitle)]); len(name) > 1 && len(names) < 16 && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	add(tidy(r.tags.first("og:site_name")))
	add(r.tags.first("application-name"))
	for _, address := range r.addresses {
		if u, err := url.Parse(address); err == nil && isWeb(u) {
			host := strings.TrimPrefix(u.Hostname(), "www.")
			add(host)
			labels := strings.Split(host, ".")
			for _, label := range labels[:len(labels)-1] {
				if len(label) > 2 || len(labels) == 2 {
					add(label)
				}
			}
		}
	}
	for i := range r.data {
		if t := &r.data[i]; t.role == "publisher" || t.types == "WebSite" {
			add(shortText(t.name))
		}
	}
	return names
}

func (r *reader) isSite(text string) bool { return slices.Contains(r.sites, key(text)) }

// mentionsSite reports whether a part of a title is mostly the site's name, or the start of it.
func (r *reader) mentionsSite(part string) bool {
	part = key(part)
	return slices.ContainsFunc(r.sites, func(site string) bool {
		return part == site || len(site) > 3 && strings.Contains(part, site) && len(part) <= len(site)+12 ||
			len(part) > 3 && strings.HasPrefix(site, part)
	})
}

// separators stand between a title and the names of its site and section.
func separators() []string {
	return []string{" | ", " - ", " – ", " — ", " · ", " • ", " » ", " « ", " › ", " :: ", " // ", " / ", " > ", " ~ ", "｜", "|", " -- ", "_", ": ", "-"}
}

// withoutSite takes the site's name off either end of a title.
func (r *reader) withoutSite(title string) string {
	found := false
	present := slices.DeleteFunc(separators(), func(separator string) bool { return !strings.Contains(title, separator) })
	for _, separator := range present {
		if at := strings.LastIndex(title, separator); at > 0 && separator != "-" && r.mentionsSite(title[at+len(separator):]) {
			title, found = title[:at], true
		}
		if site, rest, ok := strings.Cut(title, separator); ok && rest != "" && separator != "-" && !found && r.isSite(site) {
			title, found = rest, true
		}
	}
	// A bar is never part of a sentence, and a few words after a dash seldom are.
	for _, separator := range present {
		at := strings.LastIndex(title, separator)
		switch {
		case at <= 0 || separator == ": " || separator == " / " || (separator == "_" || separator == "-") && firstRune(title[at+1:]) < 0x3000:
		case strings.ContainsAny(separator, "|｜") || separator == " :: ":
			title = mainPart(strings.Split(title, separator))
		case !found && strings.Count(title[at+len(separator):], " ") < 4 && at > len(title)/3:
			title, found = title[:at], true
		}
	}
	return strings.TrimSpace(title)
}

// mainPart returns the first part of a title, unless another is much longer.
func mainPart(parts []string) string {
	longest := slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
	if len(longest) > 3*len(parts[0]) {
		return longest
	}
	return parts[0]
}
