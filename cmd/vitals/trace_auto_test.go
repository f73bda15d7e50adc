package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/hermesrun"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring/redact"
)

func (u *user) autoTraces() []string {
	u.t.Helper()
	paths, err := filepath.Glob(filepath.Join(u.db.Root, "traces", "auto", "*"+trace.Extension))
	must(u.t, err)
	return paths
}

func justNow(log *script.Log) *script.Log {
	log.Start = time.Now()
	return log
}

func TestScanTracesRestedSessionsAndForgetRemovesTheirTraces(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(script.Troubled("rested"), justNow(script.Healthy("running")))
	u.run("scan", "logs")
	equal(t, len(u.autoTraces()), 0)

	u.with("VITALS_TRACE_AUTO=true").run("scan", "logs")
	equal(t, len(u.autoTraces()), 1)
	u.run("verify", u.autoTraces()[0]).prints("session rested ")
	u.run("forget", "rested")
	equal(t, len(u.autoTraces()), 0)
}

func TestEndOfSessionHookWritesATraceAndATurnDoesNot(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.configure("trace.auto = true")
	log := justNow(script.Healthy("ended")).Write(t, u.path("logs"))
	u.fire(stopEvent(justNow(script.Healthy("running")).Write(t, u.path("logs"))))
	u.fire(claudeEvent("SessionEnd", log, `"reason": "exit"`))
	u.awaitHandOffs()
	equal(t, u.hookProblems(), "")
	equal(t, len(u.autoTraces()), 1)
	u.run("verify", u.autoTraces()[0]).prints("session ended ")
}

func TestRealHermesSessionIsTracedWhenItIsFinalized(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.configure("trace.auto = true")
	id := u.installIntoHermes(t, hermesrun.Script{"greet": {hermesrun.Say("Hello.")}}).Chat(t, "greet me")
	awaitBridges(t, u)
	testenv.Await(t, "the trace", func() bool { return len(u.autoTraces()) == 1 })
	u.run("verify", u.autoTraces()[0]).prints("session " + id + " of hermes")
}

func TestReplaysTraceIsScoredAndNeverStored(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("bundle", script.Troubled("s1").Write(t, u.path("logs")), "-o", "s1.trace.jsonl")
	file, err := os.Open(u.path("s1.trace.jsonl"))
	must(t, err)
	defer file.Close()
	redactor, err := redact.New(redact.Options{})
	must(t, err)
	recorded, err := trace.Load(redactor, file)
	must(t, err)
	replayed, err := recorded.Replayed(redactor, recorded.Session.Content(), trace.Replay{
		Model: "heron-3", Edits: []trace.Edit{{EventID: "row-0", Text: "Be brief."}}, Divergence: &trace.Divergence{Reason: "no such call"},
	})
	must(t, err)
	must(t, replayed.Write(u.path("logs/replay.trace.jsonl")))

	equal(t, u.run("score", "logs/replay.trace.jsonl", "--json").sessions()[0].Score, recorded.Score.Score)
	u.run("bundle", "logs/replay.trace.jsonl", "--html", "-o", "-").prints(recorded.SHA256[:12], "heron-3", "Be brief.", "no such call")
	u.try("scan", "logs").exits(exitOK).warns("replay.trace.jsonl: a replay's trace is never stored")
	equal(t, u.db.Rows(t, `SELECT agent FROM sessions`), []string{"claude-code"})
}
