package store_test

import (
	"database/sql"
	"fmt"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

var morning = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

// A fixture is an open store, with a way around it.
type fixture struct {
	*store.Store
	db testenv.Database
	t  *testing.T
}

func locationOf(db testenv.Database) store.Location {
	return store.Location{Dir: db.Root, URL: db.URL, Timeout: testenv.Patience}
}

func withStore(t *testing.T, test func(*testing.T, fixture)) {
	t.Helper()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		s, err := store.Open(t.Context(), locationOf(db))
		expect.NoError(t, err)
		t.Cleanup(s.Close)
		test(t, fixture{s, db, t})
	})
}

// talk returns a session in which a person and the agent take turns.
func talk(id string, texts ...string) *session.Session {
	s := &session.Session{Agent: "bot", ID: id, Model: "heron-2"}
	for i, text := range texts {
		kind := []session.Kind{session.Human, session.Assistant}[i%2]
		s.Events = append(s.Events, session.Event{ID: fmt.Sprint("e", i), Kind: kind, Text: text})
	}
	return s
}

func at(start time.Time, s *session.Session) *session.Session {
	s.Started, s.Ended = start, start
	return s
}

func (f fixture) save(s *session.Session, origin string) store.Saved {
	f.t.Helper()
	return f.saveWith(redact.Options{}, s, origin)
}

func (f fixture) saveWith(options redact.Options, s *session.Session, origin string) store.Saved {
	f.t.Helper()
	redactor, err := redact.New(options)
	expect.NoError(f.t, err)
	redacted, err := redactor.Session(s)
	expect.NoError(f.t, err)
	in, err := store.Prepare(redacted, store.Provenance{Origin: origin, Rules: redactor.Version(), SeenAt: morning})
	expect.NoError(f.t, err)
	var saved []store.Saved
	expect.NoError(f.t, f.InTx(f.t.Context(), func(tx *sql.Tx) (err error) {
		saved, err = f.Save(f.t.Context(), tx, []*store.Incoming{in})
		return err
	}))
	return saved[0]
}

// run scores the current revision of a session by decree.
func (f fixture) run(key string, score float64, signals ...string) store.NewRun {
	f.t.Helper()
	transcript, err := f.Transcript(f.t.Context(), key)
	expect.NoError(f.t, err)
	result := scoring.Result{Score: &score, Band: scoring.DefaultWeights().Band(score), Scorer: "1", Weights: "default"}
	for _, signal := range signals {
		result.Findings = append(result.Findings, scoring.Finding{Signal: signal, Points: (100 - score) / float64(len(signals))})
	}
	return transcript.Scored(result, 0)
}

func (f fixture) saveRun(run store.NewRun) {
	f.t.Helper()
	expect.NoError(f.t, f.InTx(f.t.Context(), func(tx *sql.Tx) error { return f.SaveRuns(f.t.Context(), tx, []store.NewRun{run}) }))
}

// add saves and scores a session, and returns its key.
func (f fixture) add(s *session.Session, score float64, signals ...string) string {
	f.t.Helper()
	key := f.save(s, "").Key
	f.saveRun(f.run(key, score, signals...))
	return key
}

func (f fixture) find(name string) *scored.Session {
	f.t.Helper()
	found, err := f.Find(f.t.Context(), name)
	expect.NoError(f.t, err)
	return found
}
