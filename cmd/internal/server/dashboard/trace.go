package dashboard

import (
	"bufio"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"html/template"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/pipeline/trace"
)

// A trace's page has no server to ask for the rest of a text, so it shows more.
const maxTraceEventBytes = 100_000

// WriteTrace writes a trace as one page that needs no other file. The same
// trace gives the same bytes, so every time on it is in UTC.
func WriteTrace(w io.Writer, t *trace.Trace) error {
	style := assets()["style.css"].content
	sum := sha256.Sum256(style)
	page := tracePage{
		Trace: t,
		// These two are the binary's own files. Nothing of a trace is trusted so.
		Style:  template.CSS(style),
		Icon:   template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(assets()["icon.svg"].content)),
		Policy: "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'; img-src data:; base-uri 'none'; form-action 'none'",
	}
	for i, part := range t.Parts() {
		page.Sessions = append(page.Sessions, newTracePart(part, i))
	}

	layout := must(template.New("trace").Funcs(templateFuncs).Funcs(template.FuncMap{
		"date": func(at time.Time) string { return at.UTC().Format("2 Jan 2006, 15:04 MST") },
	}).ParseFS(files, "templates/icons.html", "templates/parts.html", "templates/timeline.html", "templates/session.html", "templates/trace.html"))
	buffered := bufio.NewWriter(w)
	return errors.Join(layout.Execute(buffered, page), buffered.Flush())
}

type tracePage struct {
	*trace.Trace
	Sessions []tracePart
	Style    template.CSS
	Icon     template.URL
	Policy   string
}

// A tracePart is a session's page, with all its events and with anchors of its own.
type tracePart struct {
	sessionPage
	Anchor string
}

func newTracePart(part trace.Part, index int) tracePart {
	p := tracePart{Anchor: fmt.Sprint("s", index)}
	p.Detail = &scored.Detail{Session: scored.New(part.Session, part.Score)}
	if part.Verdict != nil {
		p.Runs = []scored.Run{{Mode: scored.DeepSuccess, Judging: &scored.Judging{Verdict: part.Verdict}}}
	}
	if p.CostUSD != nil {
		p.Cost = fmt.Sprintf("$%.2f", *p.CostUSD)
	}
	p.Timeline = newTimeline("", part.Session.Content().Events, part.Score.Findings, 1)
	return p
}

// Here turns the links of quotes into anchors on this page.
func (p tracePart) Here(quotes []quote) []quote {
	quotes = slices.Clone(quotes)
	for i, q := range quotes {
		if _, anchor, linked := strings.Cut(q.Link, "#"); linked {
			quotes[i].Link = "#" + p.Anchor + "-" + anchor
		}
	}
	return quotes
}

// Entries returns the events of all the timeline's pages.
func (p tracePart) Entries() (entries []entry) {
	for t := *p.Timeline; t.Page <= t.Pages(); t.Page++ {
		for _, e := range t.Entries() {
			if e.WholeLink != "" {
				var quotes []string
				for _, c := range t.cited[e.Number] {
					quotes = append(quotes, c.quote)
				}
				var isCut bool
				if e.Spans, isCut = excerpt(textOf(e.Event), quotes, maxTraceEventBytes); isCut {
					e.Notes = append(e.Notes, "shortened here; the trace has all of it")
				}
				e.WholeLink = ""
			}
			entries = append(entries, e)
		}
	}
	return entries
}
