package trace_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

func TestEveryRealSessionBundlesVerifiesAndReadsBack(t *testing.T) {
	t.Parallel()
	checked := 0
	check := func(s *session.Session) error {
		original := redacted(t, s)
		want := scoring.Score(original, scoring.DefaultWeights(), nil)
		made, err := trace.New(redactor(t), scoring.DefaultWeights(), original)
		expect.NoError(t, err)
		text := encoded(t, made)
		if v := verify(text); !v.OK() {
			t.Errorf("%s: %v", s.Source, v)
		}
		back, err := read(t, text)
		expect.NoError(t, err)
		again := traceOf(t, back[0])
		equal(t, again.Score, want)
		equal(t, again.Session.Revision(), original.Revision())
		equal(t, again.SHA256, made.SHA256)
		equal(t, trace.Diff(made, again).Shared, len(s.Events))
		checked++
		return nil
	}
	expect.NoError(t, filepath.WalkDir(testenv.Shared(t, "logs")+"/", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if _, err = formats.ReadFile(t.Context(), path, check); errors.Is(err, formats.ErrUnknownFormat) {
				return nil
			}
		}
		return err
	}))
	if t.Log(checked, "sessions"); checked == 0 {
		t.Fatal("found no session")
	}
}

func TestBytesDependOnNeitherPathNorZoneNorOrder(t *testing.T) {
	t.Parallel()
	family := func(source string, zone *time.Location) (sessions []*session.Session) {
		for _, id := range []string{"main", "one", "two"} {
			s := sessionOf(t, script.Troubled(id))
			s.Source, s.Started, s.Ended = source, s.Started.In(zone), s.Ended.In(zone)
			for i := range s.Events {
				s.Events[i].Time = s.Events[i].Time.In(zone)
			}
			sessions = append(sessions, s)
		}
		return sessions
	}
	a, b := family("/home/a/log", time.UTC), family("/tmp/copy", time.FixedZone("", 3600))
	equal(t, encoded(t, traceOf(t, b[0], b[2], b[1])), encoded(t, traceOf(t, a[0], a[1], a[2])))
}

// Traces in people's hands must load for good, so this file is never written again.
func TestTraceOfTheFirstFormatStillLoads(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(filepath.Join("testdata", "format-1.trace.jsonl"))
	expect.NoError(t, err)
	says(t, facts(verify(string(text))), "yes yes ")
	loaded, err := load(t, string(text))
	expect.NoError(t, err)
	equal(t, loaded.Session.Content().Counts(), session.Counts{HumanTurns: 1, ToolCalls: 2, FailedToolCalls: 1})
}

func TestLoadedTraceIsRedactedAgainInEveryField(t *testing.T) {
	t.Parallel()
	secret, text := testenv.Secret(), small(t)
	for old, with := range map[string]string{
		`"text":"Fix`: `"text":"SECRET Fix`, `"dir":"`: `"title":"SECRET","source":"SECRET","dir":"SECRET `,
		`"points":{`: `"points":{"SECRET":1,`, `"summary":"`: `"summary":"SECRET `, `"quote":"`: `"quote":"SECRET `,
		`"result":`: `"verdict":{"SECRET":{},"hallucination":{"reason":"SECRET","verdict":"SECRET","evidence":[{"event_id":"SECRET","quote":"SECRET"}]}},"result":`,
		`"weights":{`: `"replay":{"of":"SECRET","model":"SECRET","from":"SECRET","stop_at":"SECRET","edits":[{"event_id":"SECRET","text":"SECRET"}],` +
			`"divergence":{"event_id":"SECRET","reason":"SECRET"}},"weights":{`,
	} {
		loaded, err := load(t, resealed(replaced(t, text, old, strings.ReplaceAll(with, "SECRET", secret))))
		expect.NoError(t, err)
		if strings.Contains(encoded(t, loaded), secret) {
			t.Errorf("the secret in %s came through", with)
		}
	}
}

func TestDamagedTraceIsNeitherLoadedNorRead(t *testing.T) {
	t.Parallel()
	damaged := replaced(t, small(t), "Fix the", "Mix the")
	_, err := load(t, damaged)
	says(t, err, "doesn't match its sha256")
	sessions, err := read(t, damaged)
	says(t, err, "doesn't match its sha256")
	equal(t, len(sessions), 0)
}

func TestJoinedTracesAreAllRead(t *testing.T) {
	t.Parallel()
	sessions, err := read(t, small(t)+encoded(t, traceOf(t, sessionOf(t, script.Healthy("s2")))))
	expect.NoError(t, err)
	equal(t, []string{sessions[0].ID, sessions[1].ID}, []string{"s1", "s2"})
}

func TestReplaysTraceKeepsItsOrigin(t *testing.T) {
	t.Parallel()
	recorded := traceOf(t, sessionOf(t, script.Troubled("s1")))
	how := trace.Replay{Model: "heron-3", Edits: []trace.Edit{{EventID: "e1", Text: "Be brief."}}, Divergence: &trace.Divergence{EventID: "e2", Reason: "no such call"}}
	replayed, err := recorded.Replayed(redactor(t), sessionOf(t, script.Healthy("s1")), how)
	expect.NoError(t, err)
	loaded, err := load(t, encoded(t, replayed))
	expect.NoError(t, err)
	how.Of = recorded.SHA256
	equal(t, loaded.Replay, &how)
	equal(t, loaded.Session.Content().Agent, scored.ReplayAgent)
}
