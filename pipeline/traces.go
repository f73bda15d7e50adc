package pipeline

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/riverqueue/river"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/tracefile"
	"github.com/vitals/vitals/pipeline/trace"
)

// TraceEnded writes the trace of a session whose host says that it has ended,
// if trace.auto is on and that state of it has none yet.
func (p *Pipeline) TraceEnded(ctx context.Context, key string) error {
	if !p.settings.Trace.Auto {
		return nil
	}
	sessions, err := p.store.SessionsByKey(ctx, []string{key})
	if err != nil || len(sessions) == 0 || sessions[0].ParentID != nil { // a subagent goes into its parent's
		return err
	}
	return p.writeTraces(ctx, []string{key})
}

// TraceIdle is TraceEnded for each session that has rested for trace.idle.
func (p *Pipeline) TraceIdle(ctx context.Context) error {
	if !p.settings.Trace.Auto {
		return nil
	}
	keys, err := p.store.Untraced(ctx, time.Now().Add(-p.settings.Trace.Idle))
	if err != nil {
		return err
	}
	return p.writeTraces(ctx, keys)
}

// tendTraces is a worker's chore. It works off a long backlog in steps, so that
// other chores get their turn.
func (p *Pipeline) tendTraces(ctx context.Context) error {
	const stepLimit = 30 * time.Second
	if err := RemoveForgottenTraces(ctx, p.store, p.settings); err != nil { // they can have been forgotten on another machine
		return err
	}
	step, cancel := context.WithTimeout(ctx, stepLimit)
	defer cancel()
	if err := p.TraceIdle(step); err == nil || step.Err() == nil || ctx.Err() != nil {
		return err
	}
	return river.JobSnooze(time.Second)
}

func (p *Pipeline) writeTraces(ctx context.Context, keys []string) error {
	if len(keys) == 0 {
		return nil
	}
	w, err := p.weighting(ctx)
	if err != nil {
		return err
	}
	var refused error
	for _, key := range keys {
		switch err := p.writeTrace(ctx, key, w); {
		case errors.Is(err, tracefile.ErrTooLarge):
			refused = errors.Join(refused, fmt.Errorf("session %s gets no trace: %w", key, err))
		case err != nil && !errors.Is(err, store.ErrNotFound):
			return fmt.Errorf("write the trace of session %s: %w", key, err)
		}
	}
	// One of them can have been forgotten meanwhile.
	return errors.Join(refused, RemoveForgottenTraces(ctx, p.store, p.settings))
}

func (p *Pipeline) writeTrace(ctx context.Context, key string, w weighting) (err error) {
	defer recoverInto(&err)
	family, err := p.store.Family(ctx, key)
	if err != nil {
		return err
	}
	revisions, err := p.store.Revisions(ctx, family)
	if err != nil {
		return err
	}
	traced, err := p.store.Traced(ctx, key)
	if err != nil || maps.Equal(traced, revisions) {
		return err
	}

	// Noted before it is written, so that forget finds the file after a crash too.
	for _, member := range family {
		traced[member] = ""
	}
	if err := p.store.SetTraced(ctx, key, traced); err != nil {
		return err
	}
	t, err := trace.Stored(ctx, p.store, p.redactor, w.Weights, key)
	if err == nil {
		err = t.Write(filepath.Join(p.settings.AutoTraceDir(), key+trace.Extension))
	}
	if err != nil && !errors.Is(err, tracefile.ErrTooLarge) { // that would only happen again
		return err
	}
	return errors.Join(err, p.store.SetTraced(ctx, key, revisions))
}

// RemoveForgottenTraces removes each trace of trace.auto on this machine that
// holds a forgotten session, with any draft that a crash left of it.
func RemoveForgottenTraces(ctx context.Context, s *store.Store, settings *config.Settings) error {
	files, err := os.ReadDir(settings.AutoTraceDir())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	byKey := map[string][]string{}
	for _, file := range files {
		if key, _, isTrace := strings.Cut(strings.TrimPrefix(file.Name(), "."), trace.Extension); isTrace {
			byKey[key] = append(byKey[key], filepath.Join(settings.AutoTraceDir(), file.Name()))
		}
	}
	keys, err := s.TracesOfForgotten(ctx)
	if err != nil {
		return err
	}
	for _, key := range keys {
		if byKey[key] == nil { // the note stays for the machine that has the file
			continue
		}
		for _, path := range byKey[key] {
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("a forgotten session's trace is still there: %w", err)
			}
		}
		if err := s.SetTraced(ctx, key, nil); err != nil {
			return err
		}
	}
	return nil
}
