// Package trends shows whether sessions get better or worse, which problems
// recur, and whether two sets of sessions differ. Every figure comes with how
// sure it is.
//
// It is wiring of the vitals command, like package pipeline.
package trends

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/store"
)

// The periods that a trend can be by, besides the store's fields.
const (
	ByDay  = "day"
	ByWeek = "week"
)

// A sparkline has so many steps.
const sparkSteps = 8

// A Query asks for a trend.
type Query struct {
	store.Filter
	By     string // a period or a store.Field
	Zone   *time.Location
	Prices map[string]*config.Price
}

// A Row sums up the sessions of one period, or with one value of a field.
type Row struct {
	// Key is the value, or the period's first day.
	Key      string `json:"key"`
	Sessions int    `json:"sessions"`
	// Mean is of the canonical scores, with its 95% interval. It is nil where none has a score.
	Mean        *Interval `json:"mean_score"`
	SmallSample bool      `json:"small_sample"`
	// LikeNext is set in a ranking where this row can't be told from the next.
	LikeNext bool `json:"like_next"`
	// Spark has the mean score in equal steps over the whole time, and nil for a step without one.
	Spark []*float64 `json:"spark,omitzero"`

	Bands struct {
		Green  int `json:"green"`
		Yellow int `json:"yellow"`
		Red    int `json:"red"`
		None   int `json:"none"`
	} `json:"bands"`
	// Modes adds up to Sessions. Failed and unavailable ones have their deterministic score.
	Modes struct {
		Deterministic int `json:"deterministic"`
		Deep          int `json:"deep_success"`
		Failed        int `json:"deep_failed"`
		Unavailable   int `json:"deep_unavailable"`
	} `json:"run_modes"`

	// Tokens and the cost include subagents'. CostUSD is of the logs whose cost
	// is known, and nil if none is. UnknownCosts counts the others.
	Tokens       int64    `json:"tokens,omitzero"`
	CostUSD      *float64 `json:"cost_usd"`
	UnknownCosts int      `json:"unknown_costs"`

	scores moments
	steps  [sparkSteps]moments
}

// A Trend has rows in order of time, or ranked from the best.
type Trend struct {
	By   string `json:"by"`
	Rows []Row  `json:"rows"`
	// Total is nil for tools and tags, where a session can be in several rows or none.
	Total *Row          `json:"total"`
	Judge []FailureRate `json:"judge_failure_rates"`
}

// IsOverTime reports whether the rows are periods.
func (t *Trend) IsOverTime() bool { return t.By == ByDay || t.By == ByWeek }

// Over sums up the selected sessions, each once and by its canonical score.
func Over(ctx context.Context, s *store.Store, q Query) (*Trend, error) {
	field := store.Field(q.By)
	if q.By == ByDay || q.By == ByWeek {
		field = store.NoField
	}
	cells, judge, err := read(ctx, s, q, field)
	return sum(cells, judge, q), err
}

// OverTimeAndByModel is Over for a period and for the models, at the cost of one.
func OverTimeAndByModel(ctx context.Context, s *store.Store, q Query) (overTime, byModel *Trend, err error) {
	cells, judge, err := read(ctx, s, q, store.ByModel)
	overTime, q.By = sum(cells, judge, q), string(store.ByModel)
	return overTime, sum(cells, judge, q), err
}

func read(ctx context.Context, s *store.Store, q Query, field store.Field) ([]store.Cell, []FailureRate, error) {
	cells, err := s.Cells(ctx, q.Filter, field, q.Zone)
	if err != nil || len(cells) == 0 {
		return nil, nil, err
	}
	judged, err := s.Verdicts(ctx, q.Filter)
	return cells, failureRates(judged), err
}

func sum(cells []store.Cell, judge []FailureRate, q Query) *Trend {
	trend, field := &Trend{By: q.By, Judge: judge}, store.Field(q.By)
	if len(cells) == 0 {
		return trend
	}
	byDay := func(a, b store.Cell) int { return cmp.Compare(a.Day, b.Day) }
	first, last := slices.MinFunc(cells, byDay).Day, slices.MaxFunc(cells, byDay).Day
	rows, total := map[string]*Row{}, &Row{Key: "all"}
	for _, cell := range cells {
		key := keyOf(cell, q.By)
		if rows[key] == nil {
			rows[key] = &Row{Key: key}
		}
		step := int((cell.Day - first) * sparkSteps / (last - first + 1))
		rows[key].add(cell, step, q.Prices[cell.Model])
		total.add(cell, step, q.Prices[cell.Model])
	}
	for _, key := range slices.Sorted(maps.Keys(rows)) {
		trend.Rows = append(trend.Rows, rows[key].finished(!trend.IsOverTime()))
	}
	if !field.IsFacet() {
		trend.Total = new(total.finished(true))
	}
	if !trend.IsOverTime() {
		rankRows(trend.Rows)
	}
	return trend
}

func keyOf(cell store.Cell, by string) string {
	day := time.Unix(cell.Day*86400, 0).UTC()
	switch by {
	case ByDay:
		return day.Format(time.DateOnly)
	case ByWeek: // from Monday
		return day.AddDate(0, 0, -(int(day.Weekday())+6)%7).Format(time.DateOnly)
	}
	return cell.Value
}

func (r *Row) add(c store.Cell, step int, price *config.Price) {
	scored := c.Green + c.Yellow + c.Red
	r.Sessions += c.Sessions
	r.Bands.Green, r.Bands.Yellow, r.Bands.Red = r.Bands.Green+c.Green, r.Bands.Yellow+c.Yellow, r.Bands.Red+c.Red
	r.Bands.None += c.Sessions - scored
	r.Modes.Deep, r.Modes.Failed, r.Modes.Unavailable = r.Modes.Deep+c.Deep, r.Modes.Failed+c.Failed, r.Modes.Unavailable+c.Unavailable
	r.Modes.Deterministic += c.Sessions - c.Deep - c.Failed - c.Unavailable
	for _, m := range []*moments{&r.scores, &r.steps[step]} {
		m.n, m.sum, m.sumOfSquares = m.n+float64(scored), m.sum+c.Sum, m.sumOfSquares+c.SumOfSquares
	}

	u := c.Usage
	cost, known := u.CostUSD, u.Costed
	if priced, ok := price.Cost(u.Uncosted); ok {
		cost, known = cost+priced, known+u.Priceable
	}
	if r.Tokens, r.UnknownCosts = r.Tokens+u.Tokens, r.UnknownCosts+u.Logs-known; known > 0 {
		r.CostUSD = new(cost + *cmp.Or(r.CostUSD, new(0.0)))
	}
}

func (r *Row) finished(withSpark bool) Row {
	r.Mean, r.SmallSample = r.scores.interval(), r.scores.n < SmallSample
	for _, step := range r.steps {
		switch {
		case !withSpark:
		case step.n == 0:
			r.Spark = append(r.Spark, nil)
		default:
			r.Spark = append(r.Spark, new(step.mean()))
		}
	}
	return *r
}

func rankRows(rows []Row) {
	mean := func(r Row) float64 { return cmp.Or(r.Mean, &Interval{Value: -1}).Value }
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(mean(b), mean(a)) })
	for i := 1; i < len(rows) && rows[i].Mean != nil; i++ {
		rows[i-1].LikeNext = difference(rows[i].scores, rows[i-1].scores, 0.975).Low <= 0
	}
}
