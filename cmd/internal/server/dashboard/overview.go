package dashboard

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/trends"
)

const (
	topRows = "5"
	// Over a longer time, the chart is by week.
	longestByDay = 120 * 24 * time.Hour
)

type overviewPage struct {
	Period *period
	// Total is nil, like all that follows, where the period has no session.
	Total        *trends.Row
	Chart        *scoreChart
	Bands, Modes shares
	Models       *modelTable
	Problems     []problemRow
	Worst        []scored.Session
}

// overviewFigures is the slow part of the page.
type overviewFigures struct {
	overTime, byModel *trends.Trend
	problems          []trends.Problem
	worst             *store.Page
}

func (d *dashboard) overview(v *visit) error {
	p, err := d.period(v.ctx(), v.r.URL)
	if err != nil {
		return err
	}
	figures, err := d.recentOverview(v.ctx(), p)
	if err != nil {
		return err
	}
	learnt, _, err := d.backend.Store.Learnt(v.ctx())
	if err != nil {
		return err
	}
	o := overviewPage{Period: p, Total: figures.overTime.Total}
	if o.Total != nil {
		o.Chart = newScoreChart(figures.overTime, d.backend.Settings.Weights(learnt), func(first, last time.Time) string {
			return p.Sessions("since", first.Format(time.DateOnly), "until", last.Format(time.DateOnly), "sort", "score")
		})
		o.Bands, o.Modes = bandShares(*o.Total), modeShares(*o.Total)
		for i, band := range o.Bands {
			o.Bands[i].Link = p.Sessions("band", band.Tone)
		}
		o.Models = newModelTable(figures.byModel.Rows, func(model string) string { return p.Sessions("exact_model", model) })
		o.Problems = problemRows(figures.problems, p)
		o.Worst = slices.DeleteFunc(slices.Clone(figures.worst.Sessions), func(s scored.Session) bool { return len(s.Findings) == 0 })
	}
	return d.show(v, http.StatusOK, "overview", "Overview", o)
}

func (d *dashboard) recentOverview(ctx context.Context, p *period) (f overviewFigures, err error) {
	f, p.AsOf, err = web.Recent(ctx, d.backend, "overview", url.Values(p.filter), d.reckonOverview)
	return f, err
}

func (d *dashboard) reckonOverview(ctx context.Context, params url.Values) (f overviewFigures, err error) {
	with := func(pairs ...string) url.Values { return url.Values(selection(params).with(pairs...)) }
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		unit, err := d.unitOfTime(ctx, selection(params))
		if err == nil {
			f.overTime, f.byModel, err = d.backend.TrendAndModels(ctx, with("by", unit))
		}
		return err
	})
	group.Go(func() (err error) {
		f.problems, err = d.backend.Problems(ctx, with("limit", topRows))
		return err
	})
	group.Go(func() (err error) {
		f.worst, err = d.backend.Sessions(ctx, with("sort", string(store.ByScore), "limit", topRows))
		return err
	})
	err = group.Wait()
	return f, err
}

func (d *dashboard) unitOfTime(ctx context.Context, s selection) (string, error) {
	var ends []time.Time
	for _, reverse := range []string{"false", "true"} {
		page, err := d.backend.Sessions(ctx, url.Values(s.with("reverse", reverse, "limit", "1")))
		if err != nil || len(page.Sessions) == 0 {
			return trends.ByDay, err
		}
		ends = append(ends, page.Sessions[0].ActiveAt)
	}
	if ends[0].Sub(ends[1]) > longestByDay {
		return trends.ByWeek, nil
	}
	return trends.ByDay, nil
}
