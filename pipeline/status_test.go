package pipeline

import (
	"database/sql"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/riverqueue/river"

	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/session"
)

// A rig is a pipeline whose workers haven't started, with a way around it.
type rig struct {
	*Pipeline
	t  *testing.T
	db testenv.Database
}

func newRig(t *testing.T, db testenv.Database, env map[string]string) rig {
	t.Helper()
	r := rig{t: t, db: db}
	settings, err := config.Load(func(name string) string {
		if name == "VITALS_HOME" {
			return db.Root
		}
		return env[name]
	})
	r.must(err)
	s, err := store.Open(t.Context(), store.Location{Dir: db.Root, URL: db.URL, Timeout: testenv.Patience})
	r.must(err)
	t.Cleanup(s.Close)
	r.Pipeline, err = New(s, settings)
	r.must(err)
	t.Cleanup(r.Close)
	return r
}

func (r rig) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r rig) equal(got, want any) {
	r.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		r.t.Errorf("(-want +got)\n%s", diff)
	}
}

func (r rig) grant(capability consent.Capability) {
	r.t.Helper()
	r.must(consent.Decide(r.settings.Root, consent.Granted, r.settings.Need(capability), "test"))
}

// save stores a session that ended at that time, and queues nothing.
func (r rig) save(id, parentID string, at time.Time) (key string) {
	r.t.Helper()
	redacted, err := r.redactor.Session(&session.Session{
		Agent: "bot", ID: id, ParentID: parentID, Started: at, Ended: at, Events: []session.Event{{ID: "ask", Kind: session.Human, Text: "Fix it."}},
	})
	r.must(err)
	in, err := store.Prepare(redacted, store.Provenance{})
	r.must(err)
	r.must(r.store.InTx(r.t.Context(), func(tx *sql.Tx) error {
		saved, err := r.store.Save(r.t.Context(), tx, []*store.Incoming{in})
		if err == nil {
			key = saved[0].Key
		}
		return err
	}))
	return key
}

// judged records a try that ended in failure, or in a verdict for nil.
func (r rig) judged(key string, failure error) {
	r.t.Helper()
	t, err := r.store.Transcript(r.t.Context(), key)
	r.must(err)
	run := r.judge.RunOf(judge.Outcome{Calls: 1}, failure)
	r.must(r.store.InTx(r.t.Context(), func(tx *sql.Tx) error {
		return r.store.SaveDeepRun(r.t.Context(), tx, t.Scored(scoring.Result{}, 0), run)
	}))
}

func (r rig) insert(args river.JobArgs, opts river.InsertOpts) {
	r.t.Helper()
	_, err := r.queue.Insert(r.t.Context(), args, &opts)
	r.must(err)
}

func (r rig) status() *Status {
	r.t.Helper()
	s, err := r.Status(r.t.Context())
	r.must(err)
	return s
}

func TestStatusTellsDueJobsFromLaterAndFailedOnes(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		r := newRig(t, db, nil)
		r.insert(judgeArgs{Session: "a"}, river.InsertOpts{ScheduledAt: time.Now().Add(-time.Hour)})
		r.insert(judgeArgs{Session: "b"}, river.InsertOpts{})
		r.insert(judgeArgs{Session: "c"}, river.InsertOpts{ScheduledAt: time.Now().Add(time.Hour)})
		broken := r.save("broken", "", time.Now())
		db.Exec(t, `UPDATE transcripts SET body = $1`, []byte("no zstd"))
		r.insert(scoreArgs{[]string{broken}}, river.InsertOpts{MaxAttempts: 1})
		r.insert(scoreArgs{[]string{broken}}, river.InsertOpts{MaxAttempts: 25})
		r.must(r.queue.Start(t.Context()))
		var s *Status
		testenv.Await(t, "two failures", func() bool {
			s = r.status()
			return len(s.FailedJobs) == 2 && s.Queues[0].Failed > 0
		})

		scoring, judging := s.Queues[0], s.Queues[1]
		r.equal([]int{judging.Due, judging.Later, judging.Running, judging.Failed, scoring.Failed}, []int{2, 1, 0, 0, 1})
		if age := judging.OldestDueSeconds; age < 3599 || age > 3600+testenv.Patience.Seconds() {
			t.Errorf("the oldest job has waited for %v s, want an hour", age)
		}
		retrying, failed := s.FailedJobs[0], s.FailedJobs[1]
		if retrying.RetryAt == nil || failed.RetryAt != nil || !strings.Contains(failed.Cause, broken) {
			t.Errorf("want a retry and a failure with its cause, got %+v", s.FailedJobs)
		}
	})
}

func TestStatusSaysWhyTheJudgeIsNotRunning(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		testenv.AvoidMidnight(t)
		r := newRig(t, db, nil)
		want := func(reason string) {
			t.Helper()
			s := r.status().Judge
			r.equal([]any{s.Reason, s.Running, s.Cause == ""}, []any{reason, reason == "", reason == ""})
		}
		want("no_endpoint")
		r = newRig(t, db, map[string]string{"VITALS_JUDGE_BASE_URL": "https://judge.example/v1", "VITALS_JUDGE_MODEL": "heron"})
		want("no_consent")
		r.grant(consent.JudgeSend)
		want("")

		key := r.save("one", "", time.Now())
		for range maxLasting {
			want("")
			r.judged(key, &judge.Failure{Reason: judge.Unauthorized, Cause: "wrong key"})
		}
		want("failing")
		r.insert(judgeArgs{Session: key}, river.InsertOpts{ScheduledAt: time.Now().Add(-time.Hour)})
		want("no_worker")
		db.Exec(t, `INSERT INTO judge_calls (id, started_at, tokens) VALUES ('call', $1, 1999000)`, time.Now().UnixMilli())
		want("no_budget")
		r.equal(r.status().Judge.Tokens, Allowance{1_999_000, 2_000_000})
		r.must(r.store.PauseCalls(t.Context(), "https://judge.example", time.Now().Add(time.Hour)))
		want("paused")
	})
}

func TestStatusListsAFailedDeepRunUntilAVerdictFollows(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		r, secret := newRig(t, db, nil), testenv.Secret()
		key := r.save("one", "", time.Now())
		r.judged(key, errors.New("refused"))
		db.Exec(t, `UPDATE runs SET cause = $1`, "refused "+secret+"\nand more")

		runs := r.status().FailedRuns
		if len(runs) != 1 || runs[0].SessionID != "one" || runs[0].Mode != scored.DeepFailed {
			t.Fatalf("got %+v", runs)
		}
		if cause := runs[0].Cause; !strings.HasPrefix(cause, "refused") || strings.Contains(cause, secret) || strings.Contains(cause, "more") {
			t.Errorf("want one redacted line, got %q", cause)
		}
		r.judged(key, nil)
		if s := r.status(); len(s.FailedRuns) > 0 || s.Judge.Failing != nil {
			t.Errorf("after a verdict: %+v", s)
		}
	})
}
