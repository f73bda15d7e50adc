package dashboard

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/signals"
)

const sessionsPath = "/sessions"

// A sessionsPage keeps all its state in the URL, so that it can be shared.
type sessionsPage struct {
	*store.Page
	Query web.Query
	// Problem is what the form was refused for.
	Problem string
	// selection has no offset: a change of it starts at the top.
	selection
}

func (d *dashboard) sessions(v *visit) error {
	query := v.r.URL.Query()
	p := sessionsPage{Page: &store.Page{}, selection: selectionOf(query, append(web.FilterParameters(), "search", "subagents", "sort", "reverse", "limit")...)}
	// A form sends its empty fields too, which would make a link hard to read.
	if slices.ContainsFunc(slices.Collect(maps.Values(query)), func(values []string) bool { return slices.Contains(values, "") }) {
		return v.redirect(p.with("offset", query.Get("offset")).link(sessionsPath))
	}
	var err error
	if p.Query, err = web.ParseQuery(query); err != nil {
		failure := d.backend.FailureOf(v.r, err)
		p.Problem = failure.Detail
		return d.show(v, failure.Status, "sessions", "Sessions", p)
	}
	if p.Page, err = d.backend.Sessions(v.ctx(), query); err != nil {
		return err
	}
	return d.show(v, http.StatusOK, "sessions", "Sessions", p)
}

type bandBox struct {
	Band    scoring.Band
	Checked bool
}

func (p sessionsPage) Bands() (boxes []bandBox) {
	for _, band := range scoring.Bands() {
		boxes = append(boxes, bandBox{band, slices.Contains(p.Query.Bands, band) || slices.Contains(p.selection["band"], string(band))})
	}
	return boxes
}

func (sessionsPage) Signals() []signals.Signal {
	return slices.SortedFunc(slices.Values(signals.All()), func(a, b signals.Signal) int { return strings.Compare(a.Title, b.Title) })
}

// Hidden has what the form must keep, and has no field for.
func (p sessionsPage) Hidden() selection {
	return selectionOf(url.Values(p.selection), "exact_model", "problem", "tool", "error", "sort", "reverse", "limit")
}

func (p sessionsPage) Chips() []choice {
	chips := p.chips(sessionsPath, "search", "band", "agent", "model", "exact_model", "project", "tag", "signal", "since", "until", "subagents")
	if key := p.Query.Problem; key != (store.ProblemKey{}) {
		chips = append(chips, choice{Name: "Problem: " + problemName(key), Link: p.with("problem", "", "tool", "", "error", "").link(sessionsPath)})
	}
	return chips
}

// A sortHeader heads a column. Direction is for aria-sort, and empty unless the list is in this order.
type sortHeader struct{ Name, Class, Link, Direction string }

func (p sessionsPage) Header(order store.Order, name, class string) sortHeader {
	h := sortHeader{Name: name, Class: class, Link: p.with("sort", string(order), "reverse", "").link(sessionsPath)}
	if order != p.Query.Order {
		return h
	}
	if h.Direction = "descending"; (order == store.ByScore) != p.Query.Reverse {
		h.Direction = "ascending"
	}
	if !p.Query.Reverse {
		h.Link = p.with("sort", string(order), "reverse", "true").link(sessionsPath)
	}
	return h
}

// Steps leads to the other pages. A search's pages differ in length, so it can only start over.
func (p sessionsPage) Steps() (steps []choice) {
	step := func(name string, offset int) {
		s := p.selection
		if offset > 0 {
			s = s.with("offset", strconv.Itoa(offset))
		}
		steps = append(steps, choice{Name: name, Link: s.link(sessionsPath)})
	}
	q := p.Query
	if q.Offset > q.Limit || q.Offset > 0 && q.Search != "" {
		step("Start", 0)
	}
	if q.Offset > 0 && q.Search == "" {
		step("Previous", q.Offset-q.Limit)
	}
	if p.NextOffset != nil && q.Search != "" {
		step("Search further", *p.NextOffset)
	} else if p.NextOffset != nil {
		step("Next", *p.NextOffset)
	}
	return steps
}

// Extent says which part of the list this is.
func (p sessionsPage) Extent() string {
	from, shown := p.Query.Offset, len(p.Sessions)
	switch {
	case from == 0 && p.NextOffset == nil:
		return terminal.Count(shown, "session")
	case p.Query.Search != "":
		return fmt.Sprintf("%s found in sessions %s to %s", terminal.Grouped(shown), terminal.Grouped(from+1), terminal.Grouped(from+p.Searched))
	}
	return fmt.Sprintf("Sessions %s to %s", terminal.Grouped(from+1), terminal.Grouped(from+shown))
}
