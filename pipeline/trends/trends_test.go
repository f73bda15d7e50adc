package trends_test

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/verdict"
)

// lines gives each row as "key sessions mean".
func lines(trend *trends.Trend) (all []string) {
	for _, row := range trend.Rows {
		mean := "-"
		if row.Mean != nil {
			mean = fmt.Sprint(row.Mean.Value)
		}
		all = append(all, fmt.Sprint(row.Key, " ", row.Sessions, " ", mean))
	}
	return all
}

func TestDaysAndWeeksAreTheUsers(t *testing.T) {
	withStore(t, func(t *testing.T, f *fixture) {
		equal(t, lines(f.over(trends.Query{})), nil)

		zone, err := time.LoadLocation("America/New_York")
		expect.NoError(t, err)
		// The clocks changed on both of these Sundays.
		for _, sunday := range []time.Time{time.Date(2025, 11, 2, 0, 0, 0, 0, zone), time.Date(2026, 3, 8, 0, 0, 0, 0, zone)} {
			monday := sunday.AddDate(0, 0, 1)
			f.add(made{at: sunday.Add(-time.Second), score: 30})
			f.add(made{at: sunday, score: 50})
			f.add(made{at: monday.Add(-time.Second), score: 70})
			f.add(made{at: monday, score: 90})
		}
		equal(t, lines(f.over(trends.Query{Zone: zone})), []string{
			"2025-11-01 1 30", "2025-11-02 2 60", "2025-11-03 1 90", "2026-03-07 1 30", "2026-03-08 2 60", "2026-03-09 1 90",
		})
		equal(t, lines(f.over(trends.Query{By: trends.ByWeek, Zone: zone})), []string{
			"2025-10-27 3 50", "2025-11-03 1 90", "2026-03-02 3 50", "2026-03-09 1 90",
		})
		equal(t, lines(f.over(trends.Query{Zone: time.FixedZone("", -10*3600), Filter: store.Filter{Since: today.AddDate(0, -1, 0)}})), []string{
			"2026-03-07 2 40", "2026-03-08 2 80",
		})
	})
}

func TestRowsByFieldAreRanked(t *testing.T) {
	withStore(t, func(t *testing.T, f *fixture) {
		f.add(made{Session: session.Session{Agent: "ant", Model: "heron", Dir: "/src/shop"}, score: 100, tools: []string{"Bash", "Read", "Bash"}, tags: []string{"ci", "v2"}})
		f.add(made{Session: session.Session{Agent: "bee", Model: "heron", Dir: "/src/blog"}, score: 60, tools: []string{"Bash"}, tags: []string{"ci"}, at: today.AddDate(0, 0, -7)})
		f.add(made{Session: session.Session{Agent: "bee", Model: "wren", Dir: "/src/shop"}, score: 90})
		f.add(made{Session: session.Session{Agent: "bee", Model: "auk", Dir: "/src/shop"}, score: unscored})

		for by, want := range map[string][]string{
			"model":   {"wren 1 90", "heron 2 80", "auk 1 -"},
			"agent":   {"ant 1 100", "bee 3 75"},
			"project": {"shop 3 95", "blog 1 60"},
			"tool":    {"Read 1 100", "Bash 2 80"},
			"tag":     {"v2 1 100", "ci 2 80"},
		} {
			trend := f.over(trends.Query{By: by})
			equal(t, lines(trend), want)
			equal(t, trend.Total == nil, by == "tool" || by == "tag")
			equal(t, trend.Rows[0].SmallSample && trend.Rows[0].LikeNext, true)
		}
		equal(t, lines(f.over(trends.Query{By: "tool", Filter: store.Filter{Tag: "v2"}})), []string{"Bash 1 100", "Read 1 100"})

		byModel := f.over(trends.Query{By: "model"})
		equal(t, byModel.Rows[1].Spark, []*float64{new(60.0), nil, nil, nil, nil, nil, nil, new(100.0)})
		equal(t, fmt.Sprintf("%+v", byModel.Total.Bands), "{Green:2 Yellow:0 Red:1 None:1}")
	})
}

func TestEnoughSessionsTellRowsApart(t *testing.T) {
	withStore(t, func(t *testing.T, f *fixture) {
		for range trends.SmallSample {
			for model, score := range map[string]float64{"heron": 95, "wren": 94, "auk": 70} {
				f.add(made{Session: session.Session{Model: model}, score: score})
			}
		}
		rows := f.over(trends.Query{By: "model"}).Rows
		equal(t, []bool{rows[0].LikeNext, rows[1].LikeNext, rows[2].LikeNext, rows[0].SmallSample}, []bool{true, false, false, false})
	})
}

func TestEachSessionCountsOnceByItsCanonicalScore(t *testing.T) {
	withStore(t, func(t *testing.T, f *fixture) {
		judged := f.add(made{score: 100})
		f.failToJudge(judged, scored.DeepFailed)
		f.judge(judged, verdict.Fail, resultOf(40))
		failed := f.add(made{score: 90})
		f.failToJudge(failed, scored.DeepFailed)
		f.failToJudge(failed, scored.DeepUnavailable)
		f.failToJudge(f.add(made{score: 80}), scored.DeepUnavailable)

		// What the judge made of a session no longer counts once it goes on.
		wentOn := made{Session: session.Session{ID: "went-on"}, score: 70}
		f.judge(f.add(wentOn), verdict.Fail, resultOf(10))
		f.failToJudge(f.add(wentOn), scored.DeepFailed)
		wentOn.tools = []string{"Bash"}
		f.add(wentOn)
		f.add(made{Session: session.Session{ParentID: "went-on"}, score: 0})

		trend := f.over(trends.Query{})
		equal(t, lines(trend), []string{"2026-03-20 4 70"})
		equal(t, fmt.Sprintf("%+v", trend.Total.Modes), "{Deterministic:1 Deep:1 Failed:1 Unavailable:1}")
		equal(t, lines(f.over(trends.Query{By: "tool"})), []string{"Bash 1 70"})
	})
}

func TestUnknownCostIsNotZero(t *testing.T) {
	withStore(t, func(t *testing.T, f *fixture) {
		million := session.Tokens{Input: 1e6}
		cached := session.Tokens{Input: 1e6, CacheRead: 1e6}
		for _, s := range []session.Session{
			{Agent: "logged", Model: "heron", Tokens: million, CostUSD: new(0.5)},
			{Agent: "free", Model: "heron", Tokens: million, CostUSD: new(0.0)},
			{Agent: "priced", Model: "heron", Tokens: million, ID: "parent"},
			{Agent: "priced", Model: "wren", Tokens: million, ParentID: "parent"},
			{Agent: "no price", Model: "auk", Tokens: million},
			{Agent: "no price for the cache", Model: "wren", Tokens: cached},
			{Agent: "no tokens", Model: "heron"},
			{Agent: "partly", Model: "heron", Tokens: million},
			{Agent: "partly", Model: "heron"},
		} {
			f.add(made{Session: s})
		}
		got := map[string]string{}
		prices := map[string]*config.Price{"heron": {Input: 3}, "wren": {Input: 1, CacheRead: -1}}
		for _, row := range f.over(trends.Query{By: "agent", Prices: prices}).Rows {
			cost := "?"
			if row.CostUSD != nil {
				cost = fmt.Sprint(*row.CostUSD)
			}
			got[row.Key] = fmt.Sprintf("%dM $%s, %d unknown", row.Tokens/1e6, cost, row.UnknownCosts)
		}
		equal(t, got, map[string]string{
			"logged": "1M $0.5, 0 unknown", "free": "1M $0, 0 unknown", "priced": "2M $4, 0 unknown", "partly": "1M $3, 1 unknown",
			"no price": "1M $?, 1 unknown", "no price for the cache": "2M $?, 1 unknown", "no tokens": "0M $?, 1 unknown",
		})
	})
}

func TestASubagentsTokensCountOnce(t *testing.T) {
	withStore(t, func(t *testing.T, f *fixture) {
		f.add(made{Session: session.Session{ID: "reused", Title: "One task", Tokens: session.Tokens{Input: 1}}, at: today.AddDate(0, 0, -1)})
		f.add(made{Session: session.Session{ID: "reused", Title: "Another", Tokens: session.Tokens{Input: 10}}})
		f.add(made{Session: session.Session{ParentID: "reused", Tokens: session.Tokens{Input: 100}}})
		for _, listed := range []bool{false, true} {
			rows := f.over(trends.Query{Filter: store.Filter{Subagents: listed}}).Rows
			equal(t, []int64{rows[0].Tokens, rows[1].Tokens}, []int64{1, 110})
		}
	})
}

func TestJudgeRatesAreWeightedByChance(t *testing.T) {
	withStore(t, func(t *testing.T, f *fixture) {
		judged := func(goal verdict.Grade) string {
			key := f.add(made{score: 90})
			f.judge(key, goal, resultOf(80))
			return key
		}
		judged(verdict.Fail)
		equal(t, f.over(trends.Query{}).Judge, nil) // a person's choice is no sample

		doubtful, calm := judged(verdict.Fail), judged(verdict.Pass)
		draw := store.Draw{Chances: map[float64][]string{0.5: {doubtful}, 1.0 / 17: {calm}}, Picked: []string{doubtful, calm}}
		f.write(func(tx *sql.Tx) error { return f.SaveDraw(t.Context(), tx, draw) })

		goal := f.over(trends.Query{}).Judge[0]
		equal(t, []any{goal.Question, goal.Judged, goal.Rate.Value}, []any{verdict.GoalCompletion, 3, (1.0 + 2) / (1 + 2 + 17)})
		if goal.Rate.Low > 0.05 || goal.Rate.High < 0.6 {
			t.Errorf("three sessions give the interval %v", goal.Rate)
		}
	})
}
