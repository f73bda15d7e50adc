package dashboard

import (
	"context"
	"net/url"
	"slices"
	"time"

	"github.com/vitals/vitals/cmd/internal/server/web"
)

const (
	allTime      = "all"
	defaultSince = "30d"
)

type namedPeriod struct{ since, name, phrase string }

var namedPeriods = []namedPeriod{
	{"7d", "7 days", "in the last 7 days"},
	{defaultSince, "30 days", "in the last 30 days"},
	{"90d", "90 days", "in the last 90 days"},
	{allTime, "All time", ""},
}

// A period is the sessions that the overview or the problems are about.
type period struct {
	Phrase         string
	Choices, Chips []choice
	// AsOf is when the figures were reckoned, on a store too large to do that for each page.
	AsOf time.Time

	filter selection
	since  string
}

func (d *dashboard) period(ctx context.Context, at *url.URL) (*period, error) {
	asked := selectionOf(at.Query(), web.FilterParameters()...)
	p := &period{since: asked.Get("since")}
	if p.since == "" {
		// Where all sessions are old, the default would show an empty page.
		p.since = allTime
		if recent, err := d.backend.Sessions(ctx, url.Values(asked.with("since", defaultSince, "limit", "1"))); err != nil {
			return nil, err
		} else if len(recent.Sessions) > 0 {
			p.since = defaultSince
		}
	}
	if p.filter = asked.with("since", p.since); p.since == allTime {
		p.filter = asked.with("since", "")
	}

	removable := web.FilterParameters()
	for _, named := range namedPeriods {
		p.Choices = append(p.Choices, choice{named.name, asked.with("since", named.since).link(at.Path), named.since == p.since})
		if named.since == p.since {
			p.Phrase, removable = named.phrase, slices.DeleteFunc(removable, func(name string) bool { return name == "since" })
		}
	}
	p.Chips = asked.chips(at.Path, removable...)
	_, err := web.ParseQuery(url.Values(p.filter))
	return p, err
}

func (p *period) IsEverything() bool { return len(p.filter) == 0 }

// IsStale is false for figures so recent that nobody need be told.
func (p *period) IsStale() bool { return !p.AsOf.IsZero() && time.Since(p.AsOf) > 5*time.Second }

// Sessions leads to the period's sessions, with further pairs of a parameter and its value.
func (p *period) Sessions(pairs ...string) string { return p.filter.with(pairs...).link(sessionsPath) }

func (p *period) Problems() string { return p.filter.with("since", p.since).link("/problems") }
