package trends_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/pipeline/trends"
)

const manySessions = 100_000

// fillYear writes rows directly, since a scan would take minutes. Of the
// sessions, a third have findings and one in fifty is judged. Each has four
// tools, and one in ten has a subagent. There are no transcripts, which no
// report reads.
func fillYear(b *testing.B, db testenv.Database) {
	db.Exec(b, fmt.Sprintf(`
		PRAGMA cache_size = -500000; BEGIN;
		CREATE TEMP TABLE made AS
		WITH RECURSIVE up(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM up WHERE n < %[1]d * 11 / 10)
		SELECT n, printf('%%08x%%08x', n * 2654435761 %% 4294967296, n) AS key, n * 48271 %% 65521 AS dice FROM up;

		INSERT INTO sessions
		SELECT key, 'agent-' || (n %% 3), key || '-0000-4000-8000-0000', '', key || key, 1, 'model-' || (dice %% 7), 'project-' || (dice %% 20),
			%[2]d - (%[1]d - n) * (365 * 86400000 / %[1]d), %[2]d, %[2]d, 5, 40, 2, 0, 0, 0, dice, dice / 10, dice * 20, dice, iif(n %% 3 = 0, 0.25, NULL),
			'/home/somebody/work/project-' || (dice %% 20), 'Find out why the nightly build fails on the second run, and fix it'
		FROM made WHERE n <= %[1]d;
		INSERT INTO sessions
		SELECT made.key, agent, made.key, id, revision, 1, 'model-0', project, active_at, started_at, ended_at, 1, 9, 0, 0, 0, 0, 900, 90, 0, 0, NULL, dir, title
		FROM made JOIN sessions ON sessions.rowid = (n - %[1]d) * 10 WHERE n > %[1]d;

		INSERT INTO runs (session_key, run_mode, revision, generation, score, band, scorer, weights, finished_at)
		SELECT key, 'deterministic', revision, 1, iif(dice %% 3 = 0, 60 + dice %% 20, 100), iif(dice %% 3 > 0, 'green', iif(dice %% 20 < 10, 'red', 'yellow')), '1', 'default', active_at
		FROM made JOIN sessions USING (key);
		INSERT INTO runs (session_key, run_mode, revision, generation, score, band, scorer, weights, finished_at, verdict)
		SELECT key, 'deep_success', revision, 1, 75, 'yellow', '1', 'default', active_at, (
			SELECT json_group_object(value, json_object('reason', printf('%%.200c', 'x'), 'evidence', json_array(), 'verdict', 'pass'))
			FROM json_each('["goal_completion", "context_retention", "hallucination", "correction_quality"]'))
		FROM made JOIN sessions USING (key) WHERE n %% 50 = 0;
		INSERT INTO chances (session_key, revision, chance, picked) SELECT session_key, revision, 0.02, TRUE FROM runs WHERE run_mode = 'deep_success';

		INSERT INTO findings
		SELECT session_key, run_mode, value, signal, (100 - score) / 3, value = 2, iif(value = 0, 'tool-' || (dice %% 25), ''), iif(value = 0, 'error ' || (dice %% 11), ''),
			json_object('signal', signal, 'summary', printf('%%.100c', 'x'), 'advice', printf('%%.300c', 'x'))
		FROM (SELECT *, 'signal-' || iif(value = 0, 0, 10 * value + dice %% 8) AS signal FROM made CROSS JOIN runs ON session_key = made.key, json_each('[0, 1, 2]') WHERE score < 100);
		INSERT INTO facets SELECT made.key, 'tool', 'tool-' || iif(value < 2, value, 2 + (dice + value) %% 23) FROM made, json_each('[0, 1, 2, 3]');
		COMMIT`, manySessions, today.UnixMilli()))
}

// Each answer should take less than a second.
func BenchmarkLargeStore(b *testing.B) {
	db := testenv.SQLite(b)
	s := open(b, db)
	fillYear(b, db)
	zone, err := time.LoadLocation("America/New_York")
	expect.NoError(b, err)

	for _, by := range []string{trends.ByDay, "model", "project", "tool"} {
		b.Run("trends by "+by, func(b *testing.B) {
			for b.Loop() {
				trend, err := trends.Over(b.Context(), s, trends.Query{By: by, Zone: zone})
				if err != nil || len(trend.Rows) == 0 || trend.Total != nil && trend.Total.Sessions != manySessions {
					b.Fatal(trend, err)
				}
			}
		})
	}
	b.Run("problems", func(b *testing.B) {
		for b.Loop() {
			if problems, err := trends.Problems(b.Context(), s, store.Filter{}, today, 20); len(problems) != 20 || len(problems[0].Examples) == 0 {
				b.Fatal(problems, err)
			}
		}
	})
	for _, order := range []store.Order{store.ByTime, store.ByScore} {
		b.Run("list by "+string(order), func(b *testing.B) {
			for b.Loop() {
				if sessions, err := s.Sessions(b.Context(), store.Query{Order: order, Limit: 50}); len(sessions) != 50 {
					b.Fatal(len(sessions), err)
				}
			}
		})
	}
}
