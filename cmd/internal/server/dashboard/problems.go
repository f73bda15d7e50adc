package dashboard

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/trends"
)

const maxProblems = 30

type problemsPage struct {
	Period   *period
	Problems []problemRow
	IsCut    bool
}

type problemRow struct {
	trends.Problem
	Name, Link string
}

func (d *dashboard) problems(v *visit) error {
	p, err := d.period(v.ctx(), v.r.URL)
	if err != nil {
		return err
	}
	problems, err := d.recentProblems(v.ctx(), p)
	if err != nil {
		return err
	}
	return d.show(v, http.StatusOK, "problems", "Problems", problemsPage{p, problemRows(problems[:min(len(problems), maxProblems)], p), len(problems) > maxProblems})
}

// recentProblems returns one more than the page shows, if there are that many.
func (d *dashboard) recentProblems(ctx context.Context, p *period) (problems []trends.Problem, err error) {
	params := url.Values(p.filter.with("limit", strconv.Itoa(maxProblems+1)))
	problems, p.AsOf, err = web.Recent(ctx, d.backend, "problems", params, d.backend.Problems)
	return problems, err
}

func problemRows(problems []trends.Problem, p *period) (rows []problemRow) {
	for _, problem := range problems {
		link := p.Sessions("problem", problem.Signal, "tool", problem.Tool, "error", problem.Error)
		rows = append(rows, problemRow{problem, problemName(problem.ProblemKey), link})
	}
	return rows
}

func problemName(key store.ProblemKey) string {
	switch {
	case key.Error != "":
		return terminal.OneLine(key.Tool) + " keeps failing"
	case key.Tool != "":
		return terminal.SignalTitle(key.Signal) + " (" + terminal.OneLine(key.Tool) + ")"
	}
	return terminal.SignalTitle(key.Signal)
}

func (p problemRow) TokensText() string { return terminal.Compact(int64(p.Tokens)) }
