package replay

import (
	"io/fs"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring/session"
)

func TestEveryRealSessionReplays(t *testing.T) {
	t.Parallel()
	sessions := 0
	err := filepath.WalkDir(testenv.Shared(t, "logs")+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			_, _ = formats.ReadFile(t.Context(), path, func(s *session.Session) error { // some are in no format that vitals reads
				sessions++
				t.Run(entry.Name(), func(t *testing.T) {
					p := must(planOf(t, s.Events, Options{}))
					checkLookups(t, p)
					if len(p.rounds) > 0 {
						checkServing(t, p)
						checkEcho(t, p)
					}
				})
				return nil
			})
		}
		return err
	})
	if err != nil || sessions < 20 {
		t.Fatalf("replayed %d sessions: %v", sessions, err)
	}
}

func checkLookups(t *testing.T, p *Plan) {
	events, steps := p.trace.Session.Content().Events, must(p.Walk()).Steps
	if len(steps) != len(events) {
		t.Fatalf("%d steps for %d events", len(steps), len(events))
	}
	sides := map[string]int{}
	for _, e := range events {
		sides[e.CallID]++
	}
	for i, step := range steps {
		if at := must(p.find("", "id:"+step.ID)); at != i || !reflect.DeepEqual(step.Event, events[i]) {
			t.Fatalf("step %d resolves to %d", i+1, at+1)
		}
		if step.PairedWith != "" {
			if other := steps[must(p.find("", "id:"+step.PairedWith))]; other.PairedWith != step.ID || other.CallID != step.CallID || other.Kind == step.Kind {
				t.Errorf("step %d is paired with step %d", i+1, other.Number)
			}
		} else if step.Kind == session.ToolCall && sides[step.CallID] > 1 {
			t.Errorf("the call of step %d didn't find its result", i+1)
		}
	}
}

// checkServing sends the longest conversation that an agent could have with the recording.
func checkServing(t *testing.T, p *Plan) {
	last := 0
	for last+1 < len(p.rounds) && (len(p.rounds[last].calls) > 0 || p.any(p.inputsOf(last+1), (*session.Event).IsRequest)) {
		last++
	}
	if p.rounds[last].last < p.firstOwn() {
		return
	}
	if reply, err := must(p.Player(false)).Reply(t.Context(), messagesOf(p.recording, last)); err != nil || reply[0].Number != p.rounds[last].first+1 {
		t.Errorf("round %d was served as %q: %v", last, outline(reply), err)
	}
}

// checkEcho has a model say just what was recorded, which must change nothing.
// It takes the last rounds only, since each request holds all before it.
func checkEcho(t *testing.T, p *Plan) {
	const maxRounds = 4
	rounds := p.rounds[max(len(p.rounds)-maxRounds, p.roundAt(p.firstOwn())):]
	if len(rounds) == 0 {
		return
	}
	var replies [][]event
	for _, r := range rounds {
		replies = append(replies, nil)
		for _, i := range r.reply {
			replies[len(replies)-1] = append(replies[len(replies)-1], p.events[i])
		}
	}
	p.from, p.stop = rounds[0].first, len(p.events)-1
	run, _ := play(t, p, replies)
	if run.Ending != Completed || run.Calls != len(rounds) {
		t.Fatalf("%s after %d of %d calls: %+v", run.Ending, run.Calls, len(rounds), run.Divergence)
	}
	providerFailed := slices.ContainsFunc(p.events[p.from:], func(e event) bool { return e.Kind == session.ProviderError })
	if !providerFailed && !reflect.DeepEqual(run.Replayed.Score, p.trace.Score.Score) {
		t.Errorf("scored %+v, and the recording %+v", run.Replayed, p.trace.Score)
	}
}
