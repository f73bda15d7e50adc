package trace

import (
	"slices"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/verdict"
)

func redactVerdict(r *redact.Redactor, v verdict.Verdict) verdict.Verdict {
	if len(v) == 0 {
		return nil
	}
	redacted := verdict.Verdict{}
	for _, question := range verdict.Questions() {
		answer, isAnswered := v[question]
		if !isAnswered {
			continue
		}
		answer.Evidence = slices.Clone(answer.Evidence)
		redactAll(r, &answer.Reason, (*string)(&answer.Grade))
		for i := range answer.Evidence {
			redactAll(r, &answer.Evidence[i].EventID, &answer.Evidence[i].Text)
		}
		redacted[question] = answer
	}
	return redacted
}

func redactReplay(r *redact.Redactor, original *Replay) *Replay {
	if original == nil {
		return nil
	}
	replay := *original
	redactAll(r, &replay.Of, &replay.Model, &replay.From, &replay.StopAt)
	replay.Edits = slices.Clone(replay.Edits)
	for i := range replay.Edits {
		redactAll(r, &replay.Edits[i].EventID, &replay.Edits[i].Text)
	}
	if replay.Divergence != nil {
		replay.Divergence = new(*replay.Divergence)
		redactAll(r, &replay.Divergence.EventID, &replay.Divergence.Reason)
	}
	return &replay
}

func redactAll(r *redact.Redactor, texts ...*string) {
	for _, text := range texts {
		*text = r.Text(*text)
	}
}
