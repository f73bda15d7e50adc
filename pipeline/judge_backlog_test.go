package pipeline

import (
	"testing"
	"time"

	"github.com/riverqueue/river"

	"github.com/vitals/vitals/internal/testenv"
)

func TestWakingLeavesAloneWhatAnotherProcessHasEnded(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		r, later := newRig(t, db, nil), river.InsertOpts{ScheduledAt: time.Now().Add(time.Hour)}
		for _, key := range []string{"waiting", "withdrawn", "deleted", "judged", "judged and asked for again"} {
			r.insert(judgeArgs{Session: key, Force: true}, later)
		}
		batch, err := r.WithBacklog(t.Context(), Batch{Queued: true})
		r.must(err)
		for i := range batch.backlog {
			batch.backlog[i].wake = true
		}

		db.Exec(t, `UPDATE river_job SET state = 'cancelled', finalized_at = created_at WHERE id = 2`)
		db.Exec(t, `DELETE FROM river_job WHERE id = 3`)
		db.Exec(t, `UPDATE river_job SET state = 'completed', finalized_at = created_at WHERE id IN (4, 5)`)
		r.insert(judgeArgs{Session: "judged and asked for again"}, later)

		r.must(r.wakeHeld(t.Context(), batch))
		r.equal(db.Rows(t, `SELECT state FROM river_job ORDER BY id`), []string{"available", "cancelled", "completed", "completed", "scheduled"})
		testenv.Await(t, "one job to be due", func() bool { return r.status().Queues[1].Due == 1 })
	})
}

func TestWithdrawingPassesOverAJobThatIsGone(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		r := newRig(t, db, nil)
		r.insert(judgeArgs{Session: "waiting"}, river.InsertOpts{})
		r.must(r.withdraw(t.Context(), Batch{}, map[string]int64{"waiting": 1, "replaced": 2}))
		r.equal(db.Rows(t, `SELECT state FROM river_job`), []string{"cancelled"})
	})
}
