package pipeline

import (
	"fmt"
	"testing"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
)

func TestAnObservationServesOnlyItsOwnRevisionAndOnlyOnce(t *testing.T) {
	var o observations
	kept := &observed{revision: "first"}
	o.keep(map[string]*observed{"a": kept, "unobserved": nil})

	for _, c := range []struct {
		key, revision string
		want          *observed
	}{{"a", "second", nil}, {"unobserved", "first", nil}, {"a", "first", kept}, {"a", "first", nil}} {
		if got := o.take(store.Head{Key: c.key, Revision: c.revision}); got != c.want {
			t.Errorf("%s at %s: got %v, want %v", c.key, c.revision, got, c.want)
		}
	}
}

func TestObservationsThatNobodyTakesGiveWay(t *testing.T) {
	var o observations
	for i := range keptBatches + 1 {
		o.keep(map[string]*observed{fmt.Sprint(i): {}})
	}
	if o.take(store.Head{Key: "0"}) != nil || o.take(store.Head{Key: "1"}) == nil {
		t.Error("want the oldest batch dropped, and only that")
	}
}

func TestAScanScoresAsTheStoredTranscriptsDo(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		const sessions = 4 * sessionsPerJob // so that the batches grow
		r, logs := newRig(t, db, nil), t.TempDir()
		for i := range sessions / 2 {
			script.Healthy(fmt.Sprint("healthy-", i)).Write(t, logs)
			script.Troubled(fmt.Sprint("troubled-", i)).Write(t, logs)
		}
		scores := func() []string {
			return db.Rows(t, `
				SELECT r.session_key, r.revision, r.generation, r.score, coalesce(f.detail, '') FROM runs r
				LEFT JOIN findings f ON f.session_key = r.session_key ORDER BY r.session_key, f.position`)
		}
		report, err := r.Scan(t.Context(), Input{Paths: []string{logs}})
		r.must(err)
		r.equal([]int{report.New, report.Rescored}, []int{sessions, 0})
		fromMemory := scores()

		db.Exec(t, `DELETE FROM findings`)
		db.Exec(t, `DELETE FROM runs`)
		rescored, err := r.CatchUp(t.Context())
		r.must(err)
		r.equal(rescored, sessions)
		r.equal(fromMemory, scores())
	})
}
