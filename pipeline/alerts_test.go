package pipeline

import (
	"database/sql"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/judge"
)

const hookPath = "/hooks/T0-hush-hush"

// A receiver answers with each status in turn, and then with 200.
type receiver struct {
	*httptest.Server
	mu     sync.Mutex
	bodies []string
}

func newReceiver(t *testing.T, statuses ...int) *receiver {
	h := &receiver{}
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.bodies = append(h.bodies, string(body)); len(h.bodies) <= len(statuses) {
			http.Error(w, "can't POST "+r.URL.Path, statuses[len(h.bodies)-1])
		}
	}))
	t.Cleanup(h.Close)
	return h
}

func (h *receiver) received() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.bodies)
}

func (h *receiver) rig(t *testing.T, db testenv.Database) rig {
	t.Helper()
	return newRig(t, db, map[string]string{"VITALS_ALERTS_URL": h.URL + hookPath})
}

// scoreMany stores n sessions of that age, with the findings by decree.
func (r rig) scoreMany(n int, age time.Duration, findings ...scoring.Finding) {
	r.t.Helper()
	weights, score := scoring.DefaultWeights(), 100.0
	for _, finding := range findings {
		score -= finding.Points
	}
	result := scoring.Result{Score: &score, Band: weights.Band(score), Scorer: scoring.Version, Weights: weights.Version(), Findings: findings}
	var runs []store.NewRun
	for i := range n {
		t, err := r.store.Transcript(r.t.Context(), r.save(fmt.Sprint("session-", age, "-", i), "", time.Now().Add(-age)))
		r.must(err)
		runs = append(runs, t.Scored(result, 0))
	}
	r.must(r.store.InTx(r.t.Context(), func(tx *sql.Tx) error { return r.store.SaveRuns(r.t.Context(), tx, runs) }))
}

// check looks for incidents, and returns the kinds of all alerts so far.
func (r rig) check() (kinds []string) {
	r.t.Helper()
	r.must(r.checkAlerts(r.t.Context()))
	for _, alert := range r.alerts() {
		kinds = append(kinds, alert.Kind)
	}
	slices.Sort(kinds)
	return kinds
}

func (r rig) alerts() []store.AlertRecord {
	r.t.Helper()
	alerts, err := r.store.Alerts(r.t.Context(), 100)
	r.must(err)
	return alerts
}

func (r rig) awaitAlert(what string, happened func(store.AlertRecord) bool) store.AlertRecord {
	r.t.Helper()
	r.must(r.queue.Work(choreQueue, 1))
	r.must(r.queue.Start(r.t.Context()))
	var latest store.AlertRecord
	testenv.Await(r.t, what, func() bool {
		latest = r.alerts()[0]
		return happened(latest)
	})
	return latest
}

// failForAWhile gives the judge a streak that began ten minutes ago.
func (r rig) failForAWhile() (key string) {
	key = r.save("judged", "", time.Now())
	for range maxLasting {
		r.judged(key, &judge.Failure{Reason: judge.BadRequest, Cause: "the endpoint said: I can't read 'Fix it.'"})
	}
	r.db.Exec(r.t, `UPDATE judge_streak SET first_at = first_at - 600000`)
	return key
}

var brokenDeploy = scoring.Finding{Signal: "repeated_error", Points: 40, Tool: "deploy", Error: "no route to acme-billing"}

func TestWorkersTogetherAlertOncePerIncidentAndQuoteNothing(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		hook := newReceiver(t)
		r := hook.rig(t, db)
		r.grant(consent.AlertsWebhook)
		r.scoreMany(30, 72*time.Hour)
		r.equal(r.check(), []string{})
		r.scoreMany(12, time.Hour, brokenDeploy)
		r.failForAWhile()

		var workers sync.WaitGroup
		for _, worker := range []rig{r, hook.rig(t, db), hook.rig(t, db)} {
			workers.Go(func() {
				if err := worker.checkAlerts(t.Context()); err != nil {
					t.Error(err)
				}
			})
		}
		workers.Wait()
		r.equal(hook.rig(t, db).check(), []string{judgeAlert, problemAlert, regressionAlert})
		r.must(r.queue.Work(choreQueue, 1))
		r.must(r.queue.Drain(t.Context(), choreQueue))

		r.equal(len(hook.received()), 3)
		posted := strings.Join(hook.received(), "\n")
		for _, want := range []string{"fell by 40.0 points", "repeated_error (100% of sessions, from 0%)", "the tool deploy", "bad_request"} {
			if !strings.Contains(posted, want) {
				t.Errorf("want %q in %s", want, posted)
			}
		}
		for _, private := range []string{"acme", "Fix it", "session-"} {
			if strings.Contains(posted, private) {
				t.Errorf("%q left in %s", private, posted)
			}
		}

		// A week later, the same regression would be another incident.
		db.Exec(t, `UPDATE alerts SET seen_at = seen_at - 8 * 86400000`)
		r.equal(r.check(), []string{judgeAlert, problemAlert, regressionAlert, regressionAlert})
	})
}

func TestWeakEvidenceRaisesNoAlert(t *testing.T) {
	t.Parallel()
	for name, fill := range map[string]func(rig){
		"a first scan, with nothing before": func(r rig) { r.scoreMany(12, time.Hour, brokenDeploy) },
		"two bad sessions": func(r rig) {
			r.scoreMany(30, 72*time.Hour)
			r.scoreMany(2, time.Hour, brokenDeploy)
		},
		"an old problem": func(r rig) {
			r.scoreMany(1, 500*time.Hour, brokenDeploy)
			r.scoreMany(30, 72*time.Hour)
			r.scoreMany(8, time.Hour, brokenDeploy)
		},
		"a judge that failed long ago": func(r rig) {
			r.failForAWhile()
			r.db.Exec(r.t, `UPDATE judge_streak SET first_at = 0, last_at = 600000`)
		},
		"a hiccup of the judge": func(r rig) {
			r.failForAWhile()
			r.db.Exec(r.t, `UPDATE judge_streak SET first_at = last_at - 5000`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newReceiver(t).rig(t, testenv.SQLite(t))
			fill(r)
			r.equal(r.check(), []string{})
		})
	}
}

func TestAFloodOfNewProblemsIsSpreadOverDays(t *testing.T) {
	t.Parallel()
	r := newReceiver(t).rig(t, testenv.SQLite(t))
	var flood []scoring.Finding
	for i := range alertsPerKindAndDay + 2 {
		flood = append(flood, scoring.Finding{Signal: "tool_errors", Points: 1, Tool: "<!channel> read this", Error: fmt.Sprint("error ", i)})
	}
	r.scoreMany(30, 72*time.Hour)
	r.scoreMany(8, time.Hour, flood...)
	r.equal(len(r.check()), alertsPerKindAndDay)
	r.equal(r.alerts()[0].Title, "New recurring problem: an error of a tool")
	r.db.Exec(t, `UPDATE alerts SET raised_at = raised_at - 86400000`)
	r.equal(len(r.check()), len(flood))
}

func TestAVerdictEndsTheJudgesIncident(t *testing.T) {
	t.Parallel()
	r := newReceiver(t).rig(t, testenv.SQLite(t))
	key := r.failForAWhile()
	r.equal(r.check(), []string{judgeAlert})
	r.judged(key, &judge.Failure{Reason: judge.TimedOut, Cause: "too slow"})
	r.equal(r.check(), []string{judgeAlert})
	r.judged(key, nil)
	r.failForAWhile()
	r.equal(r.check(), []string{judgeAlert, judgeAlert})
}

func TestAnAlertIsTriedAgainWithTheSameID(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		hook := newReceiver(t, http.StatusBadGateway)
		r := hook.rig(t, db)
		r.grant(consent.AlertsWebhook)
		r.failForAWhile()
		r.check()
		record := r.awaitAlert("the delivery", func(a store.AlertRecord) bool { return a.Delivery == store.Delivered })

		r.equal([]any{record.Attempts, record.Cause, len(hook.received())}, []any{2, "", 2})
		for _, body := range hook.received() {
			var posted store.Alert
			r.must(json.Unmarshal([]byte(body), &posted))
			r.equal(posted, record.Alert)
		}
		if stored := fmt.Sprint(db.Rows(t, `SELECT errors FROM river_job`)); !strings.Contains(stored, "502") || strings.Contains(stored, "hush") {
			t.Errorf("want the status and no URL in %s", stored)
		}
	})
}

func TestWithoutConsentAnAlertIsNeverPosted(t *testing.T) {
	t.Parallel()
	hook := newReceiver(t)
	r := hook.rig(t, testenv.SQLite(t))
	r.failForAWhile()
	r.check()
	r.db.Exec(t, `UPDATE river_job SET max_attempts = 1`)
	record := r.awaitAlert("the last attempt", func(a store.AlertRecord) bool { return a.Delivery == store.Undelivered })
	if !strings.Contains(record.Cause, "vitals consent grant alerts.webhook") || len(hook.received()) > 0 {
		t.Errorf("got %+v, and the webhook got %q", record, hook.received())
	}
}

func TestSlacksHostGetsSlacksShape(t *testing.T) {
	t.Parallel()
	alert := store.Alert{Notice: store.Notice{Title: "a <b> & c", Text: "Text.", Command: "vitals alerts"}}
	body, err := alertBody(alert, "auto", "https://hooks.slack.com")
	if want := `{"text":"*vitals: a &lt;b&gt; &amp; c*\nText.\n` + "`vitals alerts`" + `"}`; string(body) != want || err != nil {
		t.Errorf("got %s, %v; want %s", body, err, want)
	}
}
