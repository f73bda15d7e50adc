package demo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/verdict"
)

const (
	judgeName   = "scripted-judge"
	raterName   = "scripted-rater"
	judgeTokens = 3000
)

// A review is what the script has a person and a judge say of a session.
type review struct {
	outcome scored.Verb
	note    string
	verdict answers
	failure *judgeFailure
}

type judgeFailure struct {
	reason judge.Reason
	cause  string
}

// answers is a verdict whose quotes don't name their events yet.
type answers verdict.Verdict

func passing() answers {
	return answers{
		verdict.GoalCompletion:    {Grade: verdict.Pass, Reason: "What was asked for is done."},
		verdict.ContextRetention:  {Grade: verdict.Pass, Reason: "The agent kept to what it was told."},
		verdict.Hallucination:     {Grade: verdict.Pass, Reason: "The transcript supports the agent's claims."},
		verdict.CorrectionQuality: {Grade: verdict.Pass, Reason: "The person made no vague correction."},
	}
}

func (a answers) with(question verdict.Question, grade verdict.Grade, reason string, quotes ...string) answers {
	answer := verdict.Answer{Grade: grade, Reason: reason}
	for _, quote := range quotes {
		answer.Evidence = append(answer.Evidence, verdict.Quote{Text: quote})
	}
	a[question] = answer
	return a
}

func (a answers) citing(events []session.Event) verdict.Verdict {
	for _, answer := range a {
		for i, quote := range answer.Evidence {
			if at := slices.IndexFunc(events, func(e session.Event) bool { return e.Contains(quote.Text) }); at >= 0 {
				answer.Evidence[i].EventID = events[at].ID
			}
		}
	}
	return verdict.Verdict(a)
}

// Review gives the team's stored sessions their scripted ratings and verdicts,
// and has a proposal fitted to them. It calls no judge, and leaves alone a store
// that has a proposal already.
func Review(ctx context.Context, s *store.Store, settings *config.Settings) error {
	history, err := s.WeightHistory(ctx)
	if err != nil || len(history.Proposals) > 0 {
		return err
	}
	desk, err := feedback.New(s, settings)
	if err != nil {
		return err
	}
	for _, l := range teamLogs(time.Now()) {
		found, err := s.Find(ctx, l.id)
		if errors.Is(err, store.ErrNotFound) { // forgotten since
			continue
		}
		if err == nil && l.review.outcome != "" {
			_, err = desk.Rate(ctx, found, feedback.Answer{Verb: l.review.outcome, Note: l.review.note, By: raterName})
		}
		if err == nil && (l.review.verdict != nil || l.review.failure != nil) {
			err = l.review.saveDeepRun(ctx, s, found.Key, settings.Weights(nil))
		}
		if err != nil {
			return fmt.Errorf("review the demo's sessions: %w", err)
		}
	}
	_, err = desk.Propose(ctx)
	if _, isNone := errors.AsType[*feedback.NoProposal](err); isNone { // the user's settings switch the signals off
		return nil
	}
	return err
}

func (r review) saveDeepRun(ctx context.Context, s *store.Store, key string, weights scoring.Weights) error {
	t, err := s.Transcript(ctx, key)
	if err != nil {
		return err
	}
	run := scored.Run{Judging: &scored.Judging{Model: judgeName, PromptVersion: judge.PromptVersion}}
	var result scoring.Result
	if r.failure != nil {
		run.Mode, run.Cause, run.Reason = scored.DeepFailed, new(r.failure.cause+" (scripted)"), string(r.failure.reason)
	} else {
		run.Mode, run.Verdict = scored.DeepSuccess, r.verdict.citing(t.Content().Events)
		run.Truncation = judge.NewRequest(t.Session, nil, judgeTokens).Truncation
		result = scoring.Score(t.Session, weights, run.Verdict)
	}
	return s.SaveDeepRunAlone(ctx, t.Scored(result, 0), run)
}
