package config

import (
	"cmp"
	"errors"
	"strings"
	"time"

	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/scoring/judge"
)

type replaySettings struct {
	// Replay is as it was given. ReplayEndpoint fills in the rest.
	Replay judge.Endpoint
}

func (s *Settings) replayTable() []*setting {
	r := &s.Replay
	r.Timeout, r.AnswerTokens = 2*time.Minute, 8000
	return []*setting{
		{key: "replay.base_url", value: text(&r.BaseURL, checkURL), hide: hidePassword,
			about: "The endpoint of a live replay; by default the judge's"},
		{key: "replay.model", value: text(&r.Model, nil),
			about: "The model to ask there"},
		{key: "replay.api_key", value: text(&r.APIKey, nil), hide: hideAll,
			about: "The key of replay.base_url, if it needs one"},
		{key: "replay.timeout", value: duration(&r.Timeout),
			about: "How long one call of a replay may take"},
		{key: "replay.answer_tokens", value: number(&r.AnswerTokens, 100, 1_000_000),
			about: "Longest reply in a replay, with a model's reasoning"},
	}
}

func (s *Settings) replayURL() string { return cmp.Or(s.Replay.BaseURL, s.Judge.BaseURL) }

// ReplayEndpoint returns where a live replay goes. The judge's key and model
// serve only on the judge's own host, and recordedModel is the last choice.
func (s *Settings) ReplayEndpoint(recordedModel string) (judge.Endpoint, error) {
	e := s.Replay
	if e.BaseURL = s.replayURL(); e.BaseURL == "" {
		return e, errors.New("a live replay needs an endpoint; set VITALS_REPLAY_BASE_URL, or the judge's VITALS_JUDGE_BASE_URL")
	}
	if s.Replay.BaseURL == "" && e.APIKey != "" {
		return e, s.Refuse("replay.api_key", errors.New("is set without replay.base_url, and won't be sent to the judge's host; set both or neither"))
	}
	if s.Need(consent.ReplayLive).Destination == s.Need(consent.JudgeSend).Destination {
		e.APIKey, e.Model = cmp.Or(e.APIKey, s.Judge.APIKey), cmp.Or(e.Model, s.Judge.Model)
	}
	if e.Model = cmp.Or(e.Model, recordedModel); e.Model == "" {
		return e, errors.New("the recording names no model; give one with --model")
	}
	return e, nil
}

// InReplayTerms makes the advice of the judge's client name the settings that
// a replay goes by.
func (s *Settings) InReplayTerms(advice string) string {
	pairs := []string{"judge.model", "--model", "judge.timeout", "replay.timeout", "judge.answer_tokens", "replay.answer_tokens"}
	if s.Replay.BaseURL != "" {
		pairs = append(pairs, "judge.base_url", "replay.base_url", "judge.api_key", "replay.api_key")
	}
	return strings.NewReplacer(pairs...).Replace(advice)
}
