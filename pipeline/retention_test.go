package pipeline

import (
	"errors"
	"testing"
	"time"

	"github.com/riverqueue/river"

	"github.com/vitals/vitals/internal/testenv"
)

func TestRetentionForgetsOldFamiliesAndIsOffByDefault(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		r := newRig(t, db, nil)
		old, young := time.Now().AddDate(0, 0, -31), time.Now().AddDate(0, 0, -29)
		r.save("old", "", old)
		r.save("of old", "old", old)
		r.save("young", "", young)
		r.save("of young", "young", old)
		kept := func() []string {
			r.must(r.applyRetention(t.Context()))
			return db.Rows(t, `SELECT id FROM sessions ORDER BY length(id)`)
		}
		r.equal(len(kept()), 4)

		r = newRig(t, db, map[string]string{"VITALS_RETENTION_DAYS": "30"})
		r.equal(kept(), []string{"young", "of young"})
		r.equal(r.save("old", "", old), "") // sending it again doesn't bring it back
	})
}

func TestRetentionWorksOffABacklogInSteps(t *testing.T) {
	t.Parallel()
	db := testenv.SQLite(t)
	r := newRig(t, db, map[string]string{"VITALS_RETENTION_DAYS": "30"})
	db.Exec(t, `
		WITH RECURSIVE up(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM up WHERE n < $1)
		INSERT INTO sessions SELECT n, 'bot', n, '', '', 1, '', '', 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, '', '' FROM up`, sessionsPerForgetting)
	if _, isSnooze := errors.AsType[*river.JobSnoozeError](r.applyRetention(t.Context())); !isSnooze {
		t.Error("the job ended with a session left")
	}
	r.must(r.applyRetention(t.Context()))
	r.equal(db.Rows(t, `SELECT count(*) FROM sessions`), []string{"0"})
}
