package feedback

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/verdict"
)

// An Agreement compares three opinions on whether sessions went badly: the
// rules' (yellow or red), the judge's (goal unmet), and people's ("no").
type Agreement struct {
	ScoreAndPeople accuracy.Agreement `json:"score_and_people"`
	JudgeAndPeople accuracy.Agreement `json:"judge_and_people"`
	JudgeAndRules  accuracy.Agreement `json:"judge_and_rules"`
	// Signals has the rated ones, the most rejected first.
	Signals []SignalRatings `json:"signals"`
}

// SignalRatings counts what people said of one signal's findings.
type SignalRatings struct {
	Signal    string `json:"signal"`
	Useful    int    `json:"useful"`
	NotUseful int    `json:"not_useful"`
}

// Agreement reports on the selected sessions.
func (d *Desk) Agreement(ctx context.Context, f store.Filter) (*Agreement, error) {
	opinions, err := d.store.Opinions(ctx, f)
	if err != nil {
		return nil, err
	}
	var scoreAndPeople, judgeAndPeople, judgeAndRules accuracy.Tally
	for _, o := range opinions {
		outcome := scored.Majority(o.Ratings, o.Revision, scored.Rating.Outcome)
		solved, people := outcome == scored.Yes, outcome != ""
		goal := o.Verdict[verdict.GoalCompletion]
		rules, judge := o.Band != scoring.None, o.Verdict != nil && goal.Grade != verdict.Unknown
		if rules && people {
			scoreAndPeople.Add(o.Band != scoring.Green, !solved)
		}
		if judge && people {
			judgeAndPeople.Add(goal.Counts(), !solved)
		}
		if judge && rules {
			judgeAndRules.Add(goal.Counts(), o.Band != scoring.Green)
		}
	}
	return &Agreement{scoreAndPeople.Agreement(), judgeAndPeople.Agreement(), judgeAndRules.Agreement(), signalRatings(opinions)}, nil
}

// ratedSignal returns the finding that a rating is about: the one it names, or
// else the one that took the session out of green.
func ratedSignal(r scored.Rating) string {
	if r.Signal == "" && !r.Verb.IsOutcome() && len(r.Shown.Findings) > 0 && !r.Shown.Findings[0].Weak {
		return r.Shown.Findings[0].Signal
	}
	return r.Signal
}

func signalRatings(opinions []store.Opinion) []SignalRatings {
	bySignal := map[string]SignalRatings{}
	for _, o := range opinions {
		for _, r := range o.Ratings {
			signal := ratedSignal(r)
			saidExactly := func(other scored.Rating) bool { return other.By == r.By && other.Signal == signal }
			if signal == "" || r.Signal == "" && slices.ContainsFunc(o.Ratings, saidExactly) {
				continue
			}
			counts := bySignal[signal]
			if counts.Signal = signal; r.Verb == scored.Useful {
				counts.Useful++
			} else {
				counts.NotUseful++
			}
			bySignal[signal] = counts
		}
	}
	return slices.SortedFunc(maps.Values(bySignal), func(a, b SignalRatings) int {
		return cmp.Or(b.NotUseful-a.NotUseful, a.Useful-b.Useful, cmp.Compare(a.Signal, b.Signal))
	})
}
