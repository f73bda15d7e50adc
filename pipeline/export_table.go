package pipeline

import (
	"context"
	"encoding/csv"
	"io"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring/session"
)

var tableHeader = []string{
	"id", "outcome", "agent", "model", "project", "title", "started_at", "ended_at", "score", "band", "run_mode", "signals",
	"human_turns", "tool_calls", "failed_tool_calls", "input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens", "cost_usd",
	"revision",
}

// ExportTable writes a CSV row for each selected session. With its columns id
// and outcome, the table is also a labels file.
func ExportTable(ctx context.Context, s *store.Store, f store.Filter, w io.Writer) (sessions int, err error) {
	opinions, err := s.Opinions(ctx, f)
	if err != nil {
		return 0, err
	}
	outcomes := map[string]scored.Verb{}
	for _, o := range opinions {
		outcomes[o.Key] = scored.Majority(o.Ratings, o.Revision, scored.Rating.Outcome)
	}

	table := csv.NewWriter(w)
	if err := table.Write(tableHeader); err != nil {
		return 0, err
	}
	err = s.List(ctx, store.Query{Filter: f, Reverse: true}, func(page []scored.Session) error {
		for i := range page {
			if err := table.Write(tableRow(&page[i], outcomes[page[i].Key])); err != nil {
				return err
			}
		}
		sessions += len(page)
		return nil
	})
	if table.Flush(); err != nil {
		return 0, err
	}
	return sessions, table.Error()
}

func tableRow(s *scored.Session, outcome scored.Verb) []string {
	var signals []string
	for _, finding := range s.Findings {
		signals = append(signals, finding.Signal)
	}
	row := []string{
		textCell(s.ID), string(outcome), textCell(s.Agent), textCell(s.Model), textCell(s.Project), textCell(s.Title),
		timeCell(s.Started), timeCell(s.Ended), numberCell(s.Score), string(s.Band), string(s.Mode), strings.Join(signals, " "),
	}
	c, t := s.Counts, s.Tokens
	row = append(row, strconv.Itoa(c.HumanTurns), strconv.Itoa(c.ToolCalls), strconv.Itoa(c.FailedToolCalls))
	for _, count := range []int64{t.Input, t.Output, t.CacheRead, t.CacheWrite} {
		if t == (session.Tokens{}) { // the log doesn't count them
			row = append(row, "")
		} else {
			row = append(row, strconv.FormatInt(count, 10))
		}
	}
	return append(row, numberCell(s.CostUSD), textCell(s.Revision))
}

var (
	// A formula, or what a spreadsheet would round or turn into a date.
	notTakenAsText = regexp.MustCompile(`^\s*[-=+@']|^[\d\s.,:/%-]+$|^\d+[eE][-+]?\d+$`)
	// Where a spreadsheet splits at semicolons, these would begin a cell.
	formulaInside = regexp.MustCompile(`;([\s"]*[-=+@])`)
	controls      = regexp.MustCompile(`[\p{Cc}\x{202a}-\x{202e}\x{2066}-\x{2069}]`)
)

func textCell(text string) string {
	text = formulaInside.ReplaceAllString(controls.ReplaceAllString(text, " "), ";'$1")
	if notTakenAsText.MatchString(text) {
		return "'" + text
	}
	return text
}

func timeCell(t *time.Time) string {
	if t == nil {
		return ""
	}
	return t.Format(time.RFC3339)
}

func numberCell(n *float64) string {
	if n == nil {
		return ""
	}
	return strconv.FormatFloat(*n, 'f', -1, 64)
}
