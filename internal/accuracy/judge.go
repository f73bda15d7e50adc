package accuracy

import (
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/verdict"
)

// A JudgeReport says how well a judge did on labelled sessions.
type JudgeReport struct {
	// Asked counts the sessions for which a call was made, and Valid those with a valid answer.
	Asked int `json:"asked"`
	Valid int `json:"valid"`
	// Causes counts the other sessions by the kind of their cause.
	Causes map[string]int `json:"causes"`
	// Unverified counts the valid answers that found the goal unmet, with no true quote.
	Unverified int `json:"unverified"`
	// Agreement compares a bad outcome with a shown fail or partial on goal_completion.
	Agreement Agreement `json:"agreement"`
	// These are over the sessions with a valid answer. They are nil where those
	// have only one kind of outcome.
	AUROC      *Estimate `json:"auroc"`
	RulesAUROC *Estimate `json:"auroc_without_judge"`
}

// MeasureJudge compares each sample's label with its run. The samples must have kept their sessions.
func MeasureJudge(samples []Sample, runs []scored.Run, w scoring.Weights) *JudgeReport {
	r := &JudgeReport{Causes: map[string]int{}}
	var answered []Sample
	var judged []scoring.Result
	var tally Tally
	for i, run := range runs {
		if run.Mode != scored.DeepUnavailable {
			r.Asked++
		}
		if run.Mode != scored.DeepSuccess {
			r.Causes[run.Reason]++
			continue
		}
		goal := run.Verdict[verdict.GoalCompletion]
		if tally.Add(!samples[i].Good, goal.Counts()); goal.Unverified {
			r.Unverified++
		}
		answered, judged = append(answered, samples[i]), append(judged, scoring.Score(samples[i].Session, w, run.Verdict))
	}
	r.Valid, r.Agreement = len(answered), tally.Agreement()
	if withJudge := rank(answered, scoresOf(judged)); len(withJudge) > 0 {
		r.AUROC, r.RulesAUROC = new(withJudge.estimate()), new(rank(answered, scoresOf(scoreAll(answered, w))).estimate())
	}
	return r
}
