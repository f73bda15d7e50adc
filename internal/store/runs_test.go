package store_test

import (
	"testing"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/scoring"
)

func TestRunSavedAgainLeavesOneUntouchedRow(t *testing.T) {
	t.Parallel()
	withStore(t, func(t *testing.T, f fixture) {
		key := f.add(talk("s", "a", "b"), 60, "gave_up", "cut_off")
		f.db.Exec(t, `UPDATE runs SET finished_at = 1`)
		f.saveRun(f.run(key, 60, "gave_up", "cut_off"))
		expect.Equal(t, f.db.Rows(t, `SELECT run_mode, finished_at FROM runs`), []string{"deterministic|1"})
		expect.Equal(t, f.db.Rows(t, `SELECT signal FROM findings ORDER BY position`), []string{"gave_up", "cut_off"})
	})
}

func TestRunOfAnOlderRevisionNeverOverwritesANewerOne(t *testing.T) {
	t.Parallel()
	withStore(t, func(t *testing.T, f fixture) {
		key := f.add(talk("s", "a"), 40, "cut_off")
		slow := f.run(key, 40, "cut_off")
		f.add(talk("s", "a", "b"), 90, "gave_up")
		f.saveRun(slow)

		found := f.find("s")
		expect.Equal(t, f.db.Rows(t, `SELECT revision FROM runs`), []string{found.Revision})
		expect.Equal(t, *found.Score, 90)
		expect.Equal(t, f.db.Rows(t, `SELECT signal FROM findings`), []string{"gave_up"})
	})
}

func TestSessionIsOutdatedUntilItsRevisionHasThisScorerAndWeights(t *testing.T) {
	t.Parallel()
	withStore(t, func(t *testing.T, f fixture) {
		outdated := func(scorer, weights string) []string {
			keys, err := f.Outdated(t.Context(), scorer, weights)
			expect.NoError(t, err)
			return keys
		}
		key := f.save(talk("s", "a"), "").Key
		expect.Equal(t, outdated("1", "default"), []string{key})
		f.saveRun(f.run(key, 90))
		expect.Equal(t, outdated("1", "default"), nil)
		expect.Equal(t, outdated("2", "default"), []string{key})
		expect.Equal(t, outdated("1", "other"), []string{key})
		f.save(talk("s", "a", "b"), "")
		expect.Equal(t, outdated("1", "default"), []string{key})
	})
}

const insertDeepRun = `
	INSERT INTO runs (session_key, run_mode, revision, generation, score, band, scorer, weights, finished_at, cause)
	SELECT key, $1, revision, generation, $2, $3, '1', 'default', 1, $4 FROM sessions`

func TestCanonicalScoreIsTheJudgedOneWhileThatIsCurrent(t *testing.T) {
	t.Parallel()
	withStore(t, func(t *testing.T, f fixture) {
		wantCanonical := func(mode scored.Mode, score float64, band scoring.Band, findings int) {
			t.Helper()
			found := f.find("s")
			expect.Equal(t, []any{found.Mode, *found.Score, len(found.Findings)}, []any{mode, score, findings})
			overview, err := f.Overview(t.Context(), store.Filter{})
			expect.NoError(t, err)
			expect.Equal(t, []int{overview.Sessions, overview.Bands[band], len(overview.Problems)}, []int{1, 1, findings})
		}
		f.add(talk("s", "a", "b"), 90, "gave_up")
		f.db.Exec(t, insertDeepRun, "deep_failed", nil, "none", "timeout")
		f.db.Exec(t, insertDeepRun, "deep_unavailable", nil, "none", "no consent")
		wantCanonical(scored.Deterministic, 90, scoring.Green, 1)

		f.db.Exec(t, insertDeepRun, "deep_success", 30.0, "red", nil)
		wantCanonical(scored.DeepSuccess, 30, scoring.Red, 0)

		f.add(talk("s", "a", "b", "c"), 80, "gave_up")
		wantCanonical(scored.Deterministic, 80, scoring.Yellow, 1)
		detail, err := f.Detail(t.Context(), f.find("s"))
		expect.NoError(t, err)
		stale := map[scored.Mode]bool{}
		for _, run := range detail.Runs {
			stale[run.Mode] = run.Stale
		}
		expect.Equal(t, stale, map[scored.Mode]bool{scored.Deterministic: false, scored.DeepSuccess: true, scored.DeepFailed: true, scored.DeepUnavailable: true})
	})
}

func TestSchemaRefusesARunThatBreaksTheRules(t *testing.T) {
	t.Parallel()
	withStore(t, func(t *testing.T, f fixture) {
		f.add(talk("s", "a", "b"), 90)
		for name, args := range map[string][]any{
			"a second row of a mode":  {"deterministic", 50.0, "red", nil},
			"a failure that scores 0": {"deep_failed", 0.0, "red", "timeout"},
			"a failure with no cause": {"deep_unavailable", nil, "none", nil},
			"an unknown mode":         {"shallow", nil, "none", "why not"},
		} {
			if f.db.Try(t, insertDeepRun, args...) == nil {
				t.Error("accepted " + name)
			}
		}
		f.db.Exec(t, insertDeepRun, "deep_failed", nil, "none", "timeout")
	})
}
