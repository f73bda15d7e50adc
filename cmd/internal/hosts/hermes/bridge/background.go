package bridge

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/vitals/vitals/cmd/internal/hosts/nudge"
	"github.com/vitals/vitals/pipeline/formats/hermes"
)

// This file has what the hooks start, and nobody waits for.

func (c *call) turn(ctx context.Context) error {
	if _, err := c.scoreKnown(ctx); err != nil {
		return err
	}
	return errors.Join(c.NoteHandOff(), c.advise(ctx))
}

func (c *call) finalize(ctx context.Context) error {
	key, err := c.scoreKnown(ctx)
	if key == "" || err != nil {
		return err
	}
	return c.scorer.Pipeline.TraceEnded(ctx, key)
}

// scoreKnown is score for a session that should be known.
func (c *call) scoreKnown(ctx context.Context) (key string, err error) {
	if key, err = c.score(ctx); key == "" && err == nil {
		c.Log(agent, fmt.Errorf("session %q is unknown in %s, or was forgotten; nothing was done", c.SessionID, c.Home))
	}
	return key, err
}

// score stores the session as it stands, and returns its key, or "" if it is unknown.
func (c *call) score(ctx context.Context) (key string, err error) {
	if c.SessionID == "" {
		return "", errors.New("the request names no session")
	}
	if err := c.open(ctx); err != nil {
		return "", err
	}
	for _, path := range c.databases() {
		if key, err = c.scorer.Pipeline.ScanHermesSession(ctx, path, c.SessionID); key != "" || err != nil {
			break
		}
	}
	return key, err
}

// advise goes by the session's own events, so a subagent and its parent never
// get each other's advice.
func (c *call) advise(ctx context.Context) error {
	if !c.reply.Nudging {
		return nil
	}
	for _, path := range c.databases() {
		s, err := hermes.ReadSession(ctx, path, c.SessionID)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		} else if s == nil {
			continue
		}
		if err := nudge.Prepare(c.settings, s); err != nil {
			return err
		}
		c.reply.Advice, err = nudge.Take(c.settings, s.Agent, s.ID)
		return err
	}
	return nil
}

func (c *call) sweep(ctx context.Context) (failures error) {
	if c.reply.Warning != "" { // here, as a sweep is rare and a turn is not
		c.Log(agent, errors.New(c.reply.Warning))
	}
	if err := c.open(ctx); err != nil {
		return err
	}
	for _, path := range c.databases() {
		failures = errors.Join(failures, c.sweepAlone(ctx, path))
	}
	return errors.Join(failures, c.scorer.Pipeline.TraceIdle(ctx))
}

// sweepAlone keeps a burst of short runs from each reading a long history.
func (c *call) sweepAlone(ctx context.Context, path string) error {
	sum := sha256.Sum256([]byte(path))
	lock := flock.New(filepath.Join(c.Root, fmt.Sprintf("sweep-%x.lock", sum[:8])))
	defer lock.Close()
	if err := os.MkdirAll(c.Root, 0o700); err != nil { // with PostgreSQL, the store didn't make it
		return err
	}
	if free, err := lock.TryLock(); !free {
		return err
	}
	_, err := c.scorer.Pipeline.SweepHermes(ctx, path)
	return err
}
