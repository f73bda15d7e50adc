package dashboard

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

const maxSubagents = 20

type sessionPage struct {
	*scored.Detail
	Path     string
	Timeline *timeline
	// Cost is empty where it is unknown.
	Cost string
	// HasJudge is false where there is no endpoint or no consent.
	HasJudge bool

	visitor string
}

func (d *dashboard) session(v *visit) error {
	found, err := d.backend.Find(v.ctx(), v.r.PathValue("id"))
	if err != nil {
		return err
	}
	p := sessionPage{Path: sessionPath(found.Key), HasJudge: d.backend.Pipeline.CheckJudge() == nil, visitor: v.Visitor.Name}
	v.back = p.Path
	if p.Detail, err = d.backend.Store.Detail(v.ctx(), found); err != nil {
		return err
	}
	transcript, err := d.backend.Store.Transcript(v.ctx(), found.Key)
	if err != nil {
		return err
	}
	number, err := strconv.Atoi(cmp.Or(v.r.URL.Query().Get("page"), "1"))
	if err != nil || number < 1 {
		return web.Invalid("the parameter page is wrong: give a whole number from 1")
	}
	if p.Timeline = newTimeline(p.Path, transcript.Content().Events, found.Findings, number); number > p.Timeline.Pages() {
		return web.Fail(http.StatusNotFound, "this session's timeline has %s", terminal.Count(p.Timeline.Pages(), "page"))
	}
	if cost, priced := d.backend.Settings.Prices[found.Model].Cost(found.Tokens); found.CostUSD != nil || priced {
		p.Cost = fmt.Sprintf("$%.2f", *cmp.Or(found.CostUSD, &cost))
	}
	return d.show(v, http.StatusOK, "session", titleOf(*found), p)
}

// event gives all of a text that the timeline cuts.
func (d *dashboard) event(v *visit) error {
	found, err := d.backend.Find(v.ctx(), v.r.PathValue("id"))
	if err != nil {
		return err
	}
	v.back = sessionPath(found.Key)
	transcript, err := d.backend.Store.Transcript(v.ctx(), found.Key)
	if err != nil {
		return err
	}
	events := transcript.Content().Events
	number, err := strconv.Atoi(v.r.PathValue("number"))
	if err != nil || number < 1 || number > len(events) {
		return web.Fail(http.StatusNotFound, "this session has no such event")
	}
	v.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = io.WriteString(v.w, readable(textOf(&events[number-1]))+"\n") // the browser has gone
	return nil
}

// Belongs leads to the sessions of the same agent, model, project and tags.
func (p sessionPage) Belongs() (links []choice) {
	add := func(name, value string) {
		if value != "" {
			links = append(links, choice{Name: value, Link: selection{name: {value}}.link(sessionsPath)})
		}
	}
	add("agent", p.Agent)
	add("exact_model", p.Model)
	add("project", p.Project)
	for _, tag := range p.Tags {
		add("tag", tag)
	}
	return links
}

func (p sessionPage) Took() string {
	if p.Started == nil || p.Ended == nil || !p.Ended.After(*p.Started) {
		return ""
	}
	return terminal.Length(p.Ended.Sub(*p.Started))
}

// A report is a finding as it is shown.
type report struct {
	scoring.Finding
	Tone   scoring.Band
	Quotes []quote
}

func (p sessionPage) Reports() (reports []report) {
	for _, finding := range p.Findings {
		if finding.Points == 0 && !finding.Weak {
			continue // the judge's word on an incident that is shown already
		}
		r := report{Finding: finding, Tone: scoring.None}
		if !finding.Weak && p.Band != scoring.Green {
			r.Tone = p.Band
		}
		for _, evidence := range finding.Evidence {
			q := p.Timeline.quote(evidence.EventID, evidence.Quote)
			if !slices.ContainsFunc(r.Quotes, func(earlier quote) bool { return earlier.Text == q.Text }) {
				r.Quotes = append(r.Quotes, q)
			}
		}
		reports = append(reports, r)
	}
	return reports
}

// ShownSubagents has the worst first, so that a long list loses no trouble.
func (p sessionPage) ShownSubagents() []scored.Session {
	score := func(s scored.Session) float64 { return *cmp.Or(s.Score, new(101.0)) }
	sorted := slices.SortedStableFunc(slices.Values(p.Subagents), func(a, b scored.Session) int { return cmp.Compare(score(a), score(b)) })
	return sorted[:min(len(sorted), maxSubagents)]
}

func (p sessionPage) SubagentWork() string {
	var tokens session.Tokens
	calls := 0
	for i := range p.Subagents {
		tokens, calls = tokens.Plus(p.Subagents[i].Tokens), calls+p.Subagents[i].Counts.ToolCalls
	}
	text := terminal.Grouped(len(p.Subagents)) + ", with " + terminal.Count(calls, "tool call")
	if tokens.Total() > 0 {
		text += " and " + terminal.Compact(tokens.Total()) + " tokens"
	}
	if len(p.Subagents) > maxSubagents {
		text += fmt.Sprintf(". These are the worst %d", maxSubagents)
	}
	return text
}
