package main

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/trace/replay"
)

// modelRuns replies with a command. Its arguments are a bare object, as some servers send them.
func modelRuns(command string) judgemock.Reply {
	return judgemock.Status(http.StatusOK, fmt.Sprintf(`{"choices":[{"finish_reason":"tool_calls","message":{"content":null,`+
		`"tool_calls":[{"id":"x","type":"function","function":{"name":"Bash","arguments":{"command":%q}}}]}}]}`, command))
}

// replayer returns a user who may replay "s1.jsonl" with a scripted model at the judge's endpoint.
func replayer(u *user, replies ...judgemock.Reply) (*user, *judgemock.Server) {
	u.t.Helper()
	model := judgemock.New(u.t, replies...)
	script.New("s1").Person("Run the linter and then the tests.").Run("make lint", "lint is clean").Run("make test", "48 passed").
		Agent("Both are fine.").Person("Now tag the release.").Agent("It is tagged.").Write(u.t, u.home)
	u = u.with("VITALS_JUDGE_BASE_URL="+model.URL, "VITALS_JUDGE_MODEL="+judgemock.Model)
	u.run("consent", "grant", "replay.live", "--yes")
	return u, model
}

func TestLiveReplaySendsTheEditAndNothingPastTheStop(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u, model := replayer(u, modelRuns("make lint"), modelRuns("make test"))
		secret := testenv.Secret()
		u.run("scan", "s1.jsonl")
		r := u.run("replay", "s1", "--json", "--live", "--model", "heron-3", "--stop-at", "4", "-o", "new.trace.jsonl",
			"--edit", "prompt=Lint first. The token is "+secret, "--edit", "system=Be brief.", "--edit", "3=two warnings")
		r.warns("a live replay with heron-3", "step 2: sending", "step 4: sending").omits(secret)

		requests := model.Requests()
		if len(requests) != 2 || !strings.Contains(requests[1], "two warnings") {
			t.Fatalf("%q", requests)
		}
		for _, request := range requests {
			sent := result{t: t, stdout: request}
			sent.prints(`"heron-3"`, `"system","content":"Be brief."`, "Lint first. The token is [REDACTED:", `"name":"Bash"`)
			sent.omits(secret, "Run the linter", "48 passed", "Both are fine", "tag the release", "temperature", "response_format")
		}
		if run := decode[liveReport](r).Runs[0]; run.Ending != replay.Stopped || run.Replayed.Score == nil || len(run.UnsentEdits) > 0 {
			t.Errorf("%+v", run)
		}

		u.run("verify", "new.trace.jsonl")
		u.run("replay", "new.trace.jsonl").prints("two warnings").omits(secret)
		u.try("replay", "new.trace.jsonl", "--live", "-o", "new.trace.jsonl").exits(exitUsage).warns("the recording itself")
		u.try("scan", "new.trace.jsonl")
		if sessions := u.run("list", "--json").sessions(); len(sessions) != 1 || sessions[0].Model != "heron-2" {
			t.Errorf("the replay got into the store: %+v", sessions)
		}
	})
}

func TestUnrecordedCallIsADivergenceAndIsNotRun(t *testing.T) {
	t.Parallel()
	u, model := replayer(newUser(t), modelRuns("make lint"), modelRuns("touch made"))
	u.run("replay", "s1.jsonl", "--live", "-o", "runs/").prints("Diverged at step 4", "touch made", "make test", "scored up to step 4", "vitals diff s1.jsonl runs")
	if len(model.Requests()) != 2 || exists(u.path("made")) {
		t.Errorf("%q", model.Requests())
	}
}

func TestRepeatTellsHowOftenAStepDiverges(t *testing.T) {
	t.Parallel()
	u, _ := replayer(newUser(t), modelRuns("make test"), modelRuns("make check"), modelRuns("make test"))
	u.run("replay", "s1.jsonl", "--live", "--from", "4", "--stop-at", "4", "--repeat", "4").
		prints("1 of 4 runs, 25% (5% to 70%)", "step 4: 1 of 4", "flaky", "Score     mean")
}

func TestLiveReplayNeedsConsentBeforeEachCall(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	root := u.db.Root
	u, model := replayer(u, func(w http.ResponseWriter, r *http.Request, body string) {
		if err := consent.Decide(root, consent.Revoked, consent.Need{Capability: consent.ReplayLive}, "command"); err != nil {
			t.Error(err)
		}
		modelRuns("make lint")(w, r, body)
	})
	u.run("consent", "grant", "judge.send", "--yes")
	u.try("replay", "s1.jsonl", "--live").exits(exitFailed).prints("Failed after step 3", "Wrote ").warns("no consent to replay.live")
	u.try("replay", "s1.jsonl", "--live").exits(exitFailed).warns("vitals consent grant replay.live")
	if calls := len(model.Requests()); calls != 1 {
		t.Errorf("%d calls", calls)
	}
}

func TestLiveReplayAndTheJudgeShareOneBudget(t *testing.T) {
	t.Parallel()
	testenv.AvoidMidnight(t)
	u, model := replayer(newUser(t), judgemock.Say("Nothing to do."))
	u = u.with("VITALS_JUDGE_DAILY_CALLS=3")
	u.try("replay", "s1.jsonl", "--live", "--repeat", "5").exits(exitFailed).prints("0 of 1 run", "Failed after").warns("3 of 3 calls")
	u.run("scan", "s1.jsonl")
	u.run("consent", "grant", "judge.send", "--yes")
	u.try("judge", "s1").exits(exitFailed).warns("3 of 3 calls")
	if calls := len(model.Requests()); calls != 3 {
		t.Errorf("%d calls", calls)
	}
}

func TestAnotherEndpointGetsNeitherTheJudgesKeyNorItsGrant(t *testing.T) {
	t.Parallel()
	u, judge := replayer(newUser(t), judgemock.Say("Done."))
	other := judgemock.New(t, func(w http.ResponseWriter, r *http.Request, body string) {
		judgemock.Say("Got <"+strings.ToUpper(r.Header.Get("Authorization"))+">")(w, r, body)
	})
	u = u.with("VITALS_JUDGE_API_KEY=judge")
	args := []string{"replay", "s1.jsonl", "--live", "--from", "8"}
	u.with("VITALS_REPLAY_API_KEY=own").try(args...).exits(exitUsage).warns("without replay.base_url")

	u = u.with("VITALS_REPLAY_BASE_URL=" + other.URL)
	u.try(args...).exits(exitFailed).warns("no consent")
	u.run("consent", "grant", "replay.live", "--yes")
	u.run(args...).prints("Got <>", "replayed with heron-2")
	u.with("VITALS_REPLAY_API_KEY=own").run(args...).prints("Got <BEARER OWN>")

	other.Then(judgemock.Status(http.StatusTemporaryRedirect, "", "Location", judge.URL+"/chat/completions"))
	u.try(args...).exits(exitFailed).warns("set replay.base_url to the final address")
	if requests := judge.Requests(); len(requests) > 0 {
		t.Errorf("the judge's host got %q", requests)
	}
}

func TestLiveReplayAdaptsToTheEndpointAndNamesItsOwnSettings(t *testing.T) {
	t.Parallel()
	u, model := replayer(newUser(t), judgemock.Status(http.StatusBadRequest, `{"error":{"message":"Use max_completion_tokens, not max_tokens"}}`), judgemock.Say("Done."))
	args := []string{"replay", "s1.jsonl", "--live", "--from", "8"}
	u.run(args...).prints("Ran to the end")
	if requests := model.Requests(); len(requests) != 2 || !strings.Contains(requests[1], `"max_completion_tokens":8000`) {
		t.Errorf("%q", requests)
	}
	model.Then(judgemock.Status(http.StatusOK, `{"choices":[{"finish_reason":"length","message":{"content":"It is"}}]}`))
	u.try(args...).exits(exitFailed).warns("raise replay.answer_tokens")
	model.Then(judgemock.Status(http.StatusBadRequest, `{"error":{"message":"over the context window"}}`))
	u.try(args...).exits(exitFailed).warns("can't hold the conversation")
}
