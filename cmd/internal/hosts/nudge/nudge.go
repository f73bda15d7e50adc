// Package nudge tells a running agent that it is stuck, where agent.nudge is
// granted.
//
// Prepare reads the transcript, and belongs in the background. Take reads one
// small file, so a hook can call it while its host waits.
package nudge

import (
	"slices"
	"time"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals"
)

// mark opens each nudge. The scorer knows vitals' own words by it.
const mark = "[vitals] "

// advice is by signal. The words are fixed, so that nothing from a transcript
// can reach the agent in vitals' voice.
var advice = map[string]string{
	"repeated_call":             "The same call has given the same result several times. Read that result, and change your approach before you try again.",
	"call_cycle":                "The same few calls keep coming round with the same results. Work out what they have to reconcile, or ask the user.",
	"repeated_error":            "Several tries have ended in the same error. Find its cause before you change anything else, or tell the user what blocks you.",
	"unsupported_success_claim": "You reported a success that the last run doesn't bear out. Check again, and tell the user what the result really is.",
}

// An incident is over once the agent has made this many steps after it.
const maxStepsSince = 4

// Allowed is the gate of the capability agent.nudge.
func Allowed(settings *config.Settings) bool {
	return consent.Check(settings.Root, settings.Need(consent.AgentNudge)) == nil
}

// Prepare looks at a session as it stands. It leaves advice for Take if the
// agent is in trouble that it hasn't been told of, and withdraws any that is
// out of date.
func Prepare(settings *config.Settings, s *session.Session) error {
	if !Allowed(settings) {
		return nil
	}
	hits, _ := signals.Detect(s)
	recent := recentEvents(s)
	hits = slices.DeleteFunc(hits, func(hit signals.Hit) bool {
		return hit.Weak || advice[hit.Signal] == "" || slices.Contains(settings.Score.Off, hit.Signal) || !overlap(hit.Events, recent)
	})
	path := statePath(settings.Root, s.Agent, s.ID)
	if len(hits) == 0 && read(path).Waiting == nil {
		return nil
	}
	prune(settings.Root)
	return update(path, func(st *state) {
		st.Waiting = nil
		if at := slices.IndexFunc(hits, func(hit signals.Hit) bool { return !overlap(hit.Events, st.Told) }); at >= 0 {
			st.Waiting = &incident{Signal: hits[at].Signal, Events: hits[at].Events}
		}
	})
}

// Take returns the one line of advice that is due to a session, or "". agent
// and sessionID are as the session's log has them. No incident is told twice.
func Take(settings *config.Settings, agent, sessionID string) (string, error) {
	isDue := func(st *state) bool {
		return st.Waiting != nil && advice[st.Waiting.Signal] != "" &&
			st.Given < settings.Nudge.PerSession && time.Since(st.LastGiven).Abs() >= settings.Nudge.Interval
	}
	path := statePath(settings.Root, agent, sessionID)
	if !isDue(read(path)) || !Allowed(settings) {
		return "", nil
	}
	var text string
	err := update(path, func(st *state) {
		if isDue(st) { // or a parallel hook was first
			text = mark + advice[st.Waiting.Signal]
			*st = state{Told: append(st.Told, st.Waiting.Events...), Given: st.Given + 1, LastGiven: time.Now()}
		}
	})
	if err != nil { // what can't be recorded would be said at every step
		return "", err
	}
	return text, nil
}

func recentEvents(s *session.Session) (ids []string) {
	steps := 0
	for _, e := range slices.Backward(s.Events) {
		if e.Kind == session.ToolCall || e.Kind == session.Assistant {
			steps++
		}
		if steps > maxStepsSince {
			break
		}
		ids = append(ids, e.ID)
	}
	return ids
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(id string) bool { return slices.Contains(b, id) })
}
