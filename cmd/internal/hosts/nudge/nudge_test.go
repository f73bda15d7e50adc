package nudge

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring/session"
)

type coach struct {
	*config.Settings
	t *testing.T
}

// newCoach has consent, and no wait between nudges.
func newCoach(t *testing.T) coach {
	root := t.TempDir()
	settings, err := config.Load(func(name string) string { return map[string]string{"VITALS_HOME": root}[name] })
	c := coach{settings, t}
	c.must(err)
	c.Nudge.Interval = 0
	c.decide(consent.Granted)
	return c
}

func (c coach) must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

func (c coach) decide(action consent.Action) {
	c.must(consent.Decide(c.Root, action, c.Need(consent.AgentNudge), "test"))
}

func (c coach) sees(log *script.Log) coach {
	_, err := formats.Read(c.t.Context(), strings.NewReader(log.ClaudeCode()), func(s *session.Session) error { return Prepare(c.Settings, s) })
	c.must(err)
	return c
}

// says wants the advice for a signal, or silence for "".
func (c coach) says(id, signal string) {
	c.t.Helper()
	got, err := Take(c.Settings, "claude-code", id)
	if c.must(err); strings.TrimPrefix(got, mark) != advice[signal] {
		c.t.Errorf("got %q, want the advice for %q", got, signal)
	}
}

func loop(log *script.Log, target string, times int) *script.Log {
	for range times {
		log.Fail("make "+target, "make: *** No rule to make target '"+target+"'.  Stop.")
	}
	return log
}

func stuck() *script.Log { return loop(script.New("s").Person("Get the build going."), "build", 4) }

func TestEachIncidentIsToldOnceAndOnlyToItsSession(t *testing.T) {
	t.Parallel()
	c, log := newCoach(t), stuck()
	c.sees(log).says("other", "")
	c.says("s", "repeated_call")
	c.sees(loop(log, "build", 6)).says("s", "")
	c.sees(loop(log.Run("make build", "ok"), "deploy", 4)).says("s", "repeated_call")
}

func TestFalseClaimIsTold(t *testing.T) {
	t.Parallel()
	log := script.New("s").Person("Fix the coupon test.").Fail("pytest -q", "1 failed, 47 passed").Agent("Done, and all tests pass.")
	newCoach(t).sees(log).says("s", script.FalseClaim)
}

func TestNormalWorkAndPastTroubleGetNoAdvice(t *testing.T) {
	t.Parallel()
	c := newCoach(t)
	c.sees(script.Healthy("s")).says("s", "")
	c.sees(loop(script.New("s").Person("Get the build going."), "build", 2)).says("s", "")
	c.sees(stuck()).sees(stuck().Run("make build", "ok")).says("s", "")
	movedOn := stuck()
	for file := range strings.FieldsSeq("a b c d e") {
		movedOn.Run("cat "+file, file)
	}
	c.sees(stuck()).sees(movedOn).says("s", "")
	c.Score.Off = []string{"repeated_call", "repeated_error"}
	c.sees(stuck()).says("s", "")
}

func TestNudgesAreRateLimited(t *testing.T) {
	t.Parallel()
	c, log := newCoach(t), stuck()
	c.sees(log).says("s", "repeated_call")
	c.sees(loop(log.Run("make build", "ok"), "deploy", 4))
	c.Nudge.Interval = keptFor
	c.says("s", "")
	c.Nudge.Interval, c.Nudge.PerSession = 0, 1
	c.says("s", "")
	c.Nudge.PerSession = 2
	c.says("s", "repeated_call")
}

func TestRevokingHoldsBackPreparedAdvice(t *testing.T) {
	t.Parallel()
	c := newCoach(t).sees(stuck())
	c.decide(consent.Revoked)
	c.says("s", "")
}

func TestParallelHooksGetOneNudgeBetweenThem(t *testing.T) {
	t.Parallel()
	c := newCoach(t).sees(stuck())
	var given atomic.Int32
	var hooks sync.WaitGroup
	for range 8 {
		hooks.Go(func() {
			if text, _ := Take(c.Settings, "claude-code", "s"); text != "" {
				given.Add(1)
			}
		})
	}
	if hooks.Wait(); given.Load() != 1 {
		t.Errorf("%d nudges were given", given.Load())
	}
}
