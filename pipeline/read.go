package pipeline

import (
	"context"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/pipeline/internal/discover"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
)

// Read redacts the input's sessions and stores nothing. convert runs on every
// core; visit gets its values one at a time, in the order of the files.
func Read[T any](
	ctx context.Context, settings *config.Settings, in Input, convert func(*redact.Session) T, visit func(T) error,
) (Logs, error) {
	return readWithoutStore(ctx, settings, in, convert, nil, visit)
}

// ReadScored is Read with each session's score. A trace's sessions get theirs
// by the trace's weights and verdicts, so that it reads the same on any machine.
func ReadScored[T any](
	ctx context.Context, settings *config.Settings, in Input, weights scoring.Weights, convert func(trace.Part) T, visit func(T) error,
) (Logs, error) {
	fromLog := func(s *redact.Session) T {
		return convert(trace.Part{Session: s, Score: scoring.Score(s, weights, nil)})
	}
	return readWithoutStore(ctx, settings, in, fromLog, convert, visit)
}

func readWithoutStore[T any](
	ctx context.Context, settings *config.Settings, in Input, convert func(*redact.Session) T, fromTrace func(trace.Part) T, visit func(T) error,
) (Logs, error) {
	var logs Logs
	redactor, err := redact.New(settings.Redact)
	if err != nil {
		return logs, err
	}
	r := reading[T]{
		Input: &in, redactor: redactor, logs: &logs, take: visit, fromTrace: fromTrace,
		converter: func(discover.File) func(*redact.Session) (T, error) {
			return func(s *redact.Session) (T, error) { return convert(s), nil }
		},
	}
	err = r.run(ctx, in.find(&logs, settings.Root))
	return logs, err
}
