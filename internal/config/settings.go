package config

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/signals"
)

// Settings holds every setting, with its default where none was given.
type Settings struct {
	// Root is the state root. It may not exist.
	Root string

	Database struct {
		URL     string // empty for SQLite in the root
		Timeout time.Duration
	}
	Scan struct {
		Paths []string
	}
	Score struct {
		Green, Yellow float64
		Off           []string
	}
	Redact redact.Options
	Judge  struct {
		judge.Endpoint
		InputTokens                 int
		DailyCalls, DailyTokens     int
		CallsPerMinute, Concurrency int
		Idle                        time.Duration
		AutoSample                  int
	}

	Feedback struct {
		Name string
	}

	serverSettings
	operationSettings
	agentSettings
	traceSettings
	replaySettings

	// Prices has each model's, by its name.
	Prices map[string]*Price

	rootSource string
	table      []*setting
}

func defaults() *Settings {
	s := &Settings{}
	s.Database.Timeout = 10 * time.Second
	weights := scoring.DefaultWeights()
	s.Score.Green, s.Score.Yellow = weights.Green, weights.Yellow
	j := &s.Judge
	j.Timeout, j.InputTokens, j.AnswerTokens = 30*time.Second, 24_000, 3000
	j.DailyCalls, j.DailyTokens, j.CallsPerMinute, j.Concurrency = 200, 2_000_000, 60, 2
	j.Idle, j.AutoSample = 15*time.Minute, 10

	const many = 1_000_000_000
	s.table = []*setting{
		{key: "database.url", value: text(&s.Database.URL, checkDatabaseURL), hide: hidePassword,
			about: "PostgreSQL to use in place of SQLite in the state root"},
		{key: "database.timeout", value: duration(&s.Database.Timeout),
			about: "How long to wait for a connection or a locked database"},
		{key: "scan.paths", value: list(&s.Scan.Paths, nil),
			about: "More files and folders for a scan with no path"},
		{key: "score.green", value: number(&s.Score.Green, 0, 100),
			about: "Lowest score that is green"},
		{key: "score.yellow", value: number(&s.Score.Yellow, 0, 100),
			about: "Lowest score that is yellow"},
		{key: "score.off", value: list(&s.Score.Off, checkListedSignal),
			about: "Signals to switch off"},
		{key: "redact.patterns", value: patterns(&s.Redact.Patterns), hide: hideAll,
			about: "Regular expressions for secrets of your own"},
		{key: "redact.allow", value: patterns(&s.Redact.Allow),
			about: "Regular expressions for values that are no secret"},
		{key: "redact.emails", value: flag(&s.Redact.Emails),
			about: "Also redact e-mail addresses"},
		{key: "redact.cards", value: flag(&s.Redact.Cards),
			about: "Also redact card numbers"},
		{key: "redact.phones", value: flag(&s.Redact.Phones),
			about: "Also redact phone numbers"},
		{key: "feedback.name", value: text(&s.Feedback.Name, nil),
			about: "Who ratings and decisions are recorded as; by default your login name"},
		{key: "judge.base_url", value: text(&j.BaseURL, checkJudgeURL), hide: hidePassword,
			about: "An OpenAI-compatible endpoint, such as http://localhost:8080/v1"},
		{key: "judge.model", value: text(&j.Model, nil),
			about: "The model to ask there"},
		{key: "judge.api_key", value: text(&j.APIKey, nil), hide: hideAll,
			about: "The endpoint's key, if it needs one"},
		{key: "judge.timeout", value: duration(&j.Timeout),
			about: "How long one call may take"},
		{key: "judge.input_tokens", value: number(&j.InputTokens, judge.MinInputTokens, 10_000_000),
			about: "Size that a request is cut to"},
		{key: "judge.answer_tokens", value: number(&j.AnswerTokens, 100, 1_000_000),
			about: "Longest answer, with a model's reasoning"},
		{key: "judge.daily_calls", value: number(&j.DailyCalls, 0, many),
			about: "Most calls in a UTC day, for all workers"},
		{key: "judge.daily_tokens", value: number(&j.DailyTokens, 0, many),
			about: "Most tokens in a UTC day, for all workers"},
		{key: "judge.calls_per_minute", value: number(&j.CallsPerMinute, 1, many),
			about: "Most calls in any minute, for all workers"},
		{key: "judge.concurrency", value: number(&j.Concurrency, 1, 1000),
			about: "Most calls at once, for all workers"},
		{key: "judge.idle", value: duration(&j.Idle),
			about: "How long a session must rest before judge.auto picks it"},
		{key: "judge.auto_sample", value: number(&j.AutoSample, 1, many),
			about: "Most sessions that judge.auto picks at a time"},
	}
	s.table = slices.Concat(s.table, s.serverTable(), s.operationTable(), s.agentTable(), s.traceTable(), s.replayTable())
	return s
}

// check finds settings that are each valid but don't fit together.
func (s *Settings) check() error {
	if s.Score.Yellow > s.Score.Green {
		return fmt.Errorf("score.yellow (%g, from %s) is above score.green (%g, from %s); lower it",
			s.Score.Yellow, s.lookup("score.yellow").origin(), s.Score.Green, s.lookup("score.green").origin())
	}
	return s.checkServer()
}

// Weights returns the defaults with what was learnt, which may be nil, and then
// with the band limits and the switched-off signals of the settings.
func (s *Settings) Weights(learnt map[string]float64) scoring.Weights {
	weights := scoring.DefaultWeights()
	for signal, points := range learnt {
		if _, known := weights.Points[signal]; known {
			weights.Points[signal] = points
		}
	}
	weights = weights.Without(s.Score.Off...)
	weights.Green, weights.Yellow = s.Score.Green, s.Score.Yellow
	return weights
}

func checkDatabaseURL(url string) error {
	if !strings.HasPrefix(url, "postgres://") && !strings.HasPrefix(url, "postgresql://") {
		return errors.New("must look like postgres://user@host/database; unset it to use SQLite")
	}
	return nil
}

func checkJudgeURL(url string) error {
	_, err := judge.Destination(url)
	return err
}

// CheckSignal returns an error that suggests a name, unless name is a signal's.
func CheckSignal(name string) error {
	var names []string
	for _, signal := range signals.All() {
		if signal.Name == name {
			return nil
		}
		names = append(names, signal.Name)
	}
	return fmt.Errorf("%q is not a signal; %s", name, suggest(name, names, `"vitals signals" lists them`))
}

func checkListedSignal(name string) error {
	if err := CheckSignal(name); err != nil {
		return fmt.Errorf("is wrong: %w", err)
	}
	return nil
}

func checkPattern(pattern string) error {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return fmt.Errorf("has an invalid pattern: %w", err)
	}
	if compiled.MatchString("") {
		return fmt.Errorf("has a pattern that matches empty text: %q; make it more exact", pattern)
	}
	return nil
}
