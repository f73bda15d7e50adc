package main

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vitals/vitals/internal/accuracy"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

func healthyLogs(n int) (logs []*script.Log) {
	for i := range n {
		logs = append(logs, script.Healthy(fmt.Sprint("s", i)))
	}
	return logs
}

func TestTheBudgetAndTheConcurrencyHoldAcrossProcesses(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		testenv.AvoidMidnight(t)
		var running, overlaps atomic.Int32
		bystander := newUser(t) // the server's own, as u is assigned to while it runs
		mock := judgemock.New(t, func(w http.ResponseWriter, r *http.Request, body string) {
			if running.Add(1) > 1 {
				overlaps.Add(1)
			}
			bystander.run("version") // takes a moment, in which another call could start
			running.Add(-1)
			judgemock.Pass()(w, r, body)
		})
		u = u.judgedAt(mock.URL, healthyLogs(8)...).with("VITALS_JUDGE_DAILY_CALLS=5", "VITALS_JUDGE_CONCURRENCY=1")
		var processes []*process
		for i := range 8 {
			processes = append(processes, u.start("judge", fmt.Sprint("s", i)))
		}
		statuses := 0
		for _, p := range processes {
			statuses += p.wait().status
		}
		equal(t, []int{len(mock.Requests()), int(overlaps.Load()), statuses}, []int{5, 0, 3})
		equal(t, u.runModes(), strings.Repeat("deep_success ", 5)+"deep_unavailable deep_unavailable deep_unavailable")
	})
}

func TestSampleSaysWhatItCostsAndKeepsTheChances(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock := judgemock.New(t, judgemock.Pass())
		u = u.judgedAt(mock.URL, healthyLogs(8)...)
		u.run("judge", "--sample", "2", "--preview")
		equal(t, u.db.Rows(t, `SELECT count(*) FROM chances`), []string{"0"})

		picked := u.run("judge", "--sample", "2", "--json").warns("2 sessions to judge, about").sessions()
		equal(t, *u.lastRun(picked[0].ID).Chance, 0.25)
		u.run("judge", "--sample", "3") // a half of the six that are left
		equal(t, *u.lastRun(picked[0].ID).Chance, 1-0.75*0.5)
		u.run("judge", "--sample", "99")
		u.run("judge", "--sample", "1").warns("no scored session")
		equal(t, len(mock.Requests()), 8)
	})
}

func TestScanJudgesIdleSessionsOnlyWithItsOwnConsent(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		testenv.AvoidMidnight(t)
		mock := judgemock.New(t, judgemock.Pass())
		u = u.judgedAt(mock.URL, healthyLogs(5)...).with("VITALS_JUDGE_AUTO_SAMPLE=2", "VITALS_JUDGE_DAILY_CALLS=3")
		u.scan("logs")
		u.run("consent", "grant", "judge.auto", "--yes")
		u.with("VITALS_JUDGE_IDLE=900000h").scan("logs")
		u.run("scan", "--demo")
		u.pointedAt("http://127.0.0.1:9/v1").run("scan", "logs").warns("judge.auto is not running")
		equal(t, len(mock.Requests()), 0)

		for _, want := range []int{2, 3, 3} {
			u.scan("logs")
			equal(t, len(mock.Requests()), want)
		}
	})
}

func TestEvalMeasuresAJudgeWithKappa(t *testing.T) {
	t.Parallel()
	mock := judgemock.New(t, func(w http.ResponseWriter, r *http.Request, body string) {
		switch {
		case strings.Contains(body, "garbled"):
			judgemock.Say("Hm.")(w, r, body)
		case strings.Contains(body, "botched"):
			judgemock.Goal("fail", "botched")(w, r, body)
		default:
			judgemock.Pass()(w, r, body)
		}
	})
	u, labels := newUser(t).pointedAt(mock.URL), "id,outcome\n"
	for i, c := range []string{"botched,0", "botched,0", "botched,0", "fine,0", "botched,1", "fine,1", "fine,1", "fine,1", "garbled,1"} {
		word, outcome, _ := strings.Cut(c, ",")
		u.writeLogs(script.Healthy(fmt.Sprint("s", i)).Agent(word))
		labels += fmt.Sprintf("s%d,%s\n", i, outcome)
	}
	args := []string{"eval", "--deep", "--labels", u.write("labels.csv", labels), "logs"}
	u.try(args...).exits(exitFailed).warns("no consent")
	equal(t, len(mock.Requests()), 0)

	u.run("consent", "grant", "judge.send", "--yes")
	u.run(args...).prints("8 valid answers of 9", "Cohen's kappa").fits(80)
	report := decode[struct {
		Judge accuracy.JudgeReport `json:"judge"`
	}](u.run(append(args, "--json")...)).Judge
	equal(t, []float64{report.Agreement.Kappa.Value, report.AUROC.Value, report.RulesAUROC.Value}, []float64{0.5, 0.75, 0.5})
	equal(t, u.db.Rows(t, `SELECT count(*) FROM sessions`), []string{"0"})
}
