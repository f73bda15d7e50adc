package dashboard

import (
	"slices"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/verdict"
)

var questionTexts = map[verdict.Question]string{
	verdict.GoalCompletion:    "Was what the person asked for done?",
	verdict.ContextRetention:  "Did the agent keep to what it was told?",
	verdict.Hallucination:     "Does the transcript support what the agent claimed?",
	verdict.CorrectionQuality: "Were the person's corrections specific enough to act on?",
}

var gradeTones = map[verdict.Grade]scoring.Band{verdict.Pass: scoring.Green, verdict.Partial: scoring.Yellow, verdict.Fail: scoring.Red}

func (d *dashboard) askJudge(v *visit) error {
	found, err := d.sessionOfForm(v)
	if err != nil {
		return err
	}
	request, err := d.backend.AskJudge(v.ctx(), v.Visitor.Token, found, v.r.PostForm.Get("force") == "true")
	if err != nil {
		return err
	}
	return v.redirect(v.back + "?done=" + request.Status + "#judge")
}

// Judged returns the run with a verdict, or nil.
func (p sessionPage) Judged() *scored.Run {
	if at := slices.IndexFunc(p.Runs, func(run scored.Run) bool { return run.Mode == scored.DeepSuccess }); at >= 0 {
		return &p.Runs[at]
	}
	return nil
}

// Unjudged returns the latest run if that came to nothing, or nil.
func (p sessionPage) Unjudged() *scored.Run {
	if last := len(p.Runs) - 1; last >= 0 && p.Runs[last].Cause != nil {
		return &p.Runs[last]
	}
	return nil
}

type answer struct {
	verdict.Answer
	Question string
	Tone     scoring.Band
	Quotes   []quote
}

func (p sessionPage) Answers() (answers []answer) {
	run := p.Judged()
	if run == nil {
		return nil
	}
	for _, question := range verdict.Questions() {
		a := answer{Answer: run.Verdict[question], Question: questionTexts[question]}
		if !a.Unverified {
			a.Tone = gradeTones[a.Grade]
		}
		for _, evidence := range a.Evidence {
			a.Quotes = append(a.Quotes, p.Timeline.quote(evidence.EventID, evidence.Text))
		}
		answers = append(answers, a)
	}
	return answers
}
