package trends_test

import (
	"cmp"
	"database/sql"
	"fmt"
	"testing"
	"time"
	_ "time/tzdata" // not every system has the zones

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/verdict"
)

var today = time.Date(2026, 3, 20, 12, 0, 0, 0, time.UTC)

// unscored stands for the score of a session with too little in it.
const unscored = -1

type fixture struct {
	*store.Store
	t     *testing.T
	added int
}

func open(t testing.TB, db testenv.Database) *store.Store {
	t.Helper()
	s, err := store.Open(t.Context(), store.Location{Dir: db.Root, URL: db.URL, Timeout: testenv.Patience})
	expect.NoError(t, err)
	t.Cleanup(s.Close)
	return s
}

func withStore(t *testing.T, test func(*testing.T, *fixture)) {
	t.Helper()
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) { test(t, &fixture{Store: open(t, db), t: t}) })
}

// A made is a session whose score is given by decree.
type made struct {
	session.Session
	at          time.Time
	score       float64
	findings    []scoring.Finding
	tools, tags []string
}

func resultOf(score float64, findings ...scoring.Finding) scoring.Result {
	result := scoring.Result{Band: scoring.None, Scorer: scoring.Version, Weights: "default", Findings: findings}
	if score != unscored {
		result.Score, result.Band = &score, scoring.DefaultWeights().Band(score)
	}
	return result
}

// add saves and scores a session, and returns its key.
func (f *fixture) add(m made) (key string) {
	f.t.Helper()
	f.added++
	s := m.Session
	s.Agent, s.ID = cmp.Or(s.Agent, "bot"), cmp.Or(s.ID, fmt.Sprint("s", f.added))
	s.Started, s.Ended = cmp.Or(m.at, today), cmp.Or(m.at, today)
	s.Events = []session.Event{{ID: "ask", Kind: session.Human, Text: cmp.Or(s.Title, "Fix it.")}}
	for i, tool := range m.tools {
		s.Events = append(s.Events, session.Event{ID: fmt.Sprint("call", i), Kind: session.ToolCall, Tool: tool})
	}
	redactor, err := redact.New(redact.Options{})
	expect.NoError(f.t, err)
	redacted, err := redactor.Session(&s)
	expect.NoError(f.t, err)
	in, err := store.Prepare(redacted, store.Provenance{Tags: m.tags})
	expect.NoError(f.t, err)
	f.write(func(tx *sql.Tx) error {
		saved, err := f.Save(f.t.Context(), tx, []*store.Incoming{in})
		if err == nil {
			key = saved[0].Key
		}
		return err
	})
	run := f.run(key, resultOf(m.score, m.findings...))
	f.write(func(tx *sql.Tx) error { return f.SaveRuns(f.t.Context(), tx, []store.NewRun{run}) })
	return key
}

func (f *fixture) write(work func(*sql.Tx) error) {
	f.t.Helper()
	expect.NoError(f.t, f.InTx(f.t.Context(), work))
}

func (f *fixture) run(key string, result scoring.Result) store.NewRun {
	f.t.Helper()
	transcript, err := f.Transcript(f.t.Context(), key)
	expect.NoError(f.t, err)
	return transcript.Scored(result, 0)
}

func (f *fixture) judge(key string, goal verdict.Grade, result scoring.Result) {
	f.t.Helper()
	of := f.run(key, result)
	run := scored.Run{Mode: scored.DeepSuccess, Judging: &scored.Judging{Verdict: verdict.Verdict{verdict.GoalCompletion: {Grade: goal, Evidence: []verdict.Quote{{EventID: "ask"}}}}}}
	f.write(func(tx *sql.Tx) error { return f.SaveDeepRun(f.t.Context(), tx, of, run) })
}

func (f *fixture) failToJudge(key string, mode scored.Mode) {
	f.t.Helper()
	of, run := f.run(key, scoring.Result{}), scored.Run{Mode: mode, Cause: new("no answer"), Judging: &scored.Judging{}}
	f.write(func(tx *sql.Tx) error { return f.SaveDeepRun(f.t.Context(), tx, of, run) })
}

func (f *fixture) over(q trends.Query) *trends.Trend {
	f.t.Helper()
	q.By, q.Zone = cmp.Or(q.By, trends.ByDay), cmp.Or(q.Zone, time.UTC)
	trend, err := trends.Over(f.t.Context(), f.Store, q)
	expect.NoError(f.t, err)
	return trend
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := gocmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-6)); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
