package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/hermesrun"
	"github.com/vitals/vitals/internal/testenv/judgemock"
)

// installIntoHermes returns the real Hermes with the plugin. It gets none of the
// user's variables, and runs in an unrelated folder.
func (u *user) installIntoHermes(t *testing.T, script hermesrun.Script) *hermesrun.Hermes {
	t.Helper()
	h := hermesrun.New(t, script)
	u.env = append(u.env, "HERMES_HOME="+h.Home)
	u.run("install", "hermes", "--yes")
	t.Cleanup(func() { awaitBridges(t, u) })
	return h
}

// awaitBridges lets the processes that outlive Hermes end before their folders
// go. Where there is no /proc it can't see them.
func awaitBridges(t *testing.T, u *user) {
	testenv.Await(t, "the bridges to end", func() bool {
		processes, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		return !slices.ContainsFunc(processes, func(path string) bool {
			if command, _ := os.ReadFile(path); !strings.HasPrefix(string(command), binaryDir) || !strings.HasSuffix(string(command), "\x00bridge\x00") {
				return false
			}
			environment, _ := os.ReadFile(filepath.Join(filepath.Dir(path), "environ"))
			return strings.Contains(string(environment), "VITALS_HOME="+u.db.Root+"\x00")
		})
	})
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("want no %q in:\n%s", part, text)
		}
	}
}

func TestRealHermesTurnIsScoredByThePluginAlone(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	h := u.installIntoHermes(t, hermesrun.Script{"build": {
		hermesrun.Shell("echo broken; exit 3"), hermesrun.Shell("echo built"), {Tool: "vitals_check"}, hermesrun.Say("It builds."),
	}})

	id := h.Chat(t, "build the project")
	awaitBridges(t, u)
	var s scored.Detail
	testenv.Await(t, "the whole turn to be scored", func() bool {
		shown := u.try("show", id, "--json", "--transcript")
		return strings.Contains(shown.stdout, "It builds.") && json.Unmarshal([]byte(shown.stdout), &s) == nil
	})
	if s.Agent != "hermes" || s.Score == nil || s.Counts.HumanTurns != 1 || s.Counts.FailedToolCalls != 1 {
		t.Errorf("want a scored turn with one failed call, got %+v", s.Session)
	}
	requests := h.Requests()
	holds(t, requests[len(requests)-1].Text, `{"report":`, id, "1 failed")

	holds(t, u.run("scan").stdout, "Scored 1 session (nothing new)") // both doors give the same session
	if _, err := os.Stat(filepath.Join(u.db.Root, "activity.log")); err == nil {
		t.Error("something failed in the background")
	}
	u.diagnoses("hooks", hosts.OK, "")
	u.run("uninstall", "hermes", "--yes")
	if left, _ := filepath.Glob(filepath.Join(h.Home, "plugins", "*")); len(left) > 0 {
		t.Errorf("uninstall left %v", left)
	}
}

var hermesID = regexp.MustCompile(`\d{8}_\d{6}_[0-9a-f]+`)

const passingVerdict = `{"goal_completion":P,"context_retention":P,"hallucination":P,"correction_quality":P}`

// One gateway serves all these steps, since it takes seconds to start.
func TestRealHermesGatewayKeepsItsChatsApart(t *testing.T) {
	t.Parallel()
	// Neither chat gets past a step before the other has reached it.
	var steps [2]sync.WaitGroup
	together := func(step int, reply hermesrun.Reply) hermesrun.Reply {
		steps[step].Add(1)
		reply.Before = sync.OnceFunc(func() { steps[step].Done(); steps[step].Wait() })
		return reply
	}
	u := newUser(t)
	retry := hermesrun.Shell("echo cherry is stuck >&2; exit 2")
	retry.Before = func() { awaitBridges(t, u) } // a real model takes longer than a check
	h := u.installIntoHermes(t, hermesrun.Script{
		"apple":  {together(0, hermesrun.Shell("echo apple one; exit 3")), together(1, hermesrun.Shell("echo apple two; exit 4")), hermesrun.Say("No apple.")},
		"banana": {together(0, hermesrun.Shell("echo banana one")), together(1, hermesrun.Say("A banana."))},
		"cherry": slices.Repeat([]hermesrun.Reply{retry}, 8),
		"":       {hermesrun.Say(strings.ReplaceAll(passingVerdict, "P", `{"reason":"Nothing wrong.","evidence":[],"verdict":"pass"}`))},
	})
	work := h.Profile(t, "work")
	gateway := h.Gateway(t, work)
	apple, banana := gateway.Chat("apple", ""), gateway.Chat("banana", "work")
	both := func(toApple, toBanana string) (string, string) {
		apple.Send(toApple)
		banana.Send(toBanana)
		return apple.Reply(), banana.Reply()
	}
	show := func(id string) (scored.Detail, string) {
		r := u.run("show", id, "--json", "--transcript")
		return decode[scored.Detail](r), r.stdout
	}

	holds(t, apple.Ask("/vitals"), "no session yet")
	both("apple please", "banana please")
	holds(t, apple.Ask("/vitals useful"), "nothing was recorded")
	ofApple, ofBanana := both("/vitals", "/vitals")
	holds(t, ofApple, "apple please", "2 tool calls, 2 failed")
	holds(t, ofBanana, "banana please", "1 tool call")
	lacks(t, ofApple, "banana")
	lacks(t, ofBanana, "apple", "failed")
	appleID, bananaID := hermesID.FindString(ofApple), hermesID.FindString(ofBanana)
	seen, _ := show(appleID)

	// A rating is of the analysis that was seen, though the session goes on.
	apple.Ask("thank you")
	both("/vitals useful", "/vitals not-useful")
	both("/vitals no", "/vitals yes")
	for id, want := range map[string]struct{ verbs, own, other string }{appleID: {"no useful", "apple two", "banana"}, bananaID: {"not-useful yes", "banana one", "apple"}} {
		detail, text := show(id)
		var verbs []string
		for _, rating := range detail.Feedback {
			verbs = append(verbs, string(rating.Verb))
			if isOld := rating.Revision != detail.Revision; isOld != (rating.Verb == scored.Useful) || isOld && rating.Revision != seen.Revision {
				t.Errorf("%s is bound to the revision %s", rating.Verb, rating.Revision)
			}
		}
		if slices.Sort(verbs); strings.Join(verbs, " ") != want.verbs {
			t.Errorf("the session of %q has the ratings %q, want %q", want.own, verbs, want.verbs)
		}
		holds(t, text, want.own)
		lacks(t, text, want.other)
	}
	holds(t, apple.Ask("/vitals stats"), "2 sessions", "1 yes, 1 no", "1 useful, 1 not useful")
	trends, models := both("/vitals trends", "/vitals models")
	holds(t, trends, "DAY SESSIONS")
	holds(t, models, hermesrun.ModelName+" 2")

	// deep needs both grants, and each chat lends its own profile's key.
	before := len(h.Requests())
	holds(t, apple.Ask("/vitals deep"), "no judge is set", "consent grant hermes.credentials")
	u.run("consent", "grant", "hermes.credentials", "--yes")
	holds(t, apple.Ask("/vitals deep"), "redacted transcript", "Nothing was sent", "consent grant judge.send --for "+h.ModelURL)
	if sent := len(h.Requests()) - before; sent > 0 {
		t.Fatalf("%d requests left without consent", sent)
	}
	u.run("consent", "grant", "judge.send", "--for", h.ModelURL, "--yes")
	ofApple, ofBanana = both("/vitals deep", "/vitals deep")
	holds(t, ofApple, appleID, "Judged by "+hermesrun.ModelName)
	holds(t, ofBanana, bananaID, "Judged by "+hermesrun.ModelName)
	holds(t, banana.Asides(), "redacted transcript", h.ModelURL)
	holds(t, banana.Ask("/vitals deep"), "nothing was sent")
	sent := map[string]string{}
	for _, request := range h.Requests()[before:] {
		sent[request.Key] += request.Text
	}
	holds(t, sent[h.Key()], "apple two")
	holds(t, sent[work.Key()], "banana one")
	lacks(t, sent[h.Key()], "banana")
	lacks(t, sent[work.Key()], "apple")

	// A judge that is set for vitals comes first.
	own := judgemock.New(t, judgemock.Status(401, "no"))
	u.configure("[judge]\nmodel = 'own'\nbase_url = '" + own.URL + "'\n")
	u.run("consent", "grant", "judge.send", "--yes")
	holds(t, apple.Ask("/vitals deep"), "deep_failed")
	holds(t, strings.Join(own.Requests(), ""), "apple two")

	// Only the stuck chat is nudged, and once.
	u.run("consent", "grant", "agent.nudge", "--yes")
	apple.Ask("thank you again")
	awaitBridges(t, u)
	gateway.Chat("cherry", "").Ask("cherry please")
	apple.Ask("and once more")
	nudges := 0
	for _, request := range h.Requests() {
		if n := strings.Count(request.Text, "\n[vitals] "); strings.Contains(request.Text, "cherry please") {
			nudges = max(nudges, n)
		} else if n > 0 {
			t.Errorf("a nudge went astray:\n%s", request.Text)
		}
	}
	if nudges != 1 {
		t.Errorf("the stuck agent got %d nudges, want 1", nudges)
	}
}

func TestHermesPluginInTheRealLoader(t *testing.T) {
	t.Parallel()
	h := newUser(t).installIntoHermes(t, nil)
	tests, err := filepath.Abs("testdata/hermes_plugin_test.py")
	must(t, err)
	h.Env = append(h.Env, "TEST_VITALS_VERSION="+version)
	ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
	defer cancel()
	if output, err := h.Python(ctx, tests).CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
}

func TestHermesPluginHasTheBinarysVersion(t *testing.T) {
	manifest, err := os.ReadFile("../internal/hosts/hermes/plugin/plugin.yaml")
	must(t, err)
	holds(t, string(manifest), " version: "+version+" ")
}
