package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/internal/testenv/script"
)

func TestListFiltersSortsAndSearches(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		bad, good, short := script.Troubled("bad"), script.Healthy("good"), script.New("short").Person("Grüß dich")
		bad.Model, bad.Dir = "swift-5", "/srv/gateway"
		good.Start, short.Start = bad.Start.AddDate(0, 0, 1), time.Now().Add(-2*time.Hour)
		helper := script.Healthy("agent-a1")
		helper.ParentID, helper.Start = "good", bad.Start.AddDate(0, 0, -1)
		u.writeLogs(bad, good, helper)
		u.write("logs/short.json", short.OpenAI())
		u.scan("logs")

		for flags, want := range map[string]string{
			"":                                     "short good bad",
			"--subagents":                          "short good bad agent-a1",
			"--agent OpenAI":                       "short",
			"--agent claude":                       "",
			"--agent \xff":                         "",
			"--model SWIFT":                        "bad",
			"--model %":                            "",
			"--model heron_2":                      "",
			"--project Gateway":                    "bad",
			"--project /srv/shop/":                 "short good",
			"--band red":                           "bad",
			"--band Green,none":                    "short good",
			"--signal " + script.FalseClaim:        "bad",
			"--since 2026-03-02":                   "short good",
			"--since 3h":                           "short",
			"--since 1h":                           "",
			"--until 2026-03-01":                   "bad",
			"--until 2026-03-02T10:00:00+02:00":    "bad",
			"--agent claude-code --project shop":   "good",
			"--search GRÜß":                        "short",
			"--search total":                       "good", // in an argument
			"--search 0.93s":                       "bad",  // in a result
			"--search pytest --limit 1":            "good",
			"--search pytest --band red --limit 1": "bad",
			"--search %":                           "",
			"--reverse":                            "bad good short",
			"--sort score":                         "bad good short",
			"--sort score --reverse":               "good bad short",
			"--sort tokens":                        "bad good short",
			"--sort calls --reverse":               "short good bad",
			"--sort time -n 2":                     "short good",
		} {
			if got := u.run(strings.Fields("list --json " + flags)...).ids(); got != want {
				t.Errorf("list %s: got %q, want %q", flags, got, want)
			}
		}
		equal(t, u.run("list", "--agent", "claude").warns("no session matches", "--by agent").stdout, "")
	})
}

func TestTableIsShortAndJSONIsWhole(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("scan")
	u.run("list").warns("the store is empty")
	for i := range defaultListLimit + 1 {
		u.writeLogs(script.Healthy(fmt.Sprint("s", i)))
	}
	u.scan("logs")
	equal(t, strings.Count(u.run("list").warns("--limit 0 shows all").stdout, "green"), defaultListLimit)
	equal(t, strings.Count(u.run("list", "--limit", "0").omits("shows all").stdout, "green"), defaultListLimit+1)
	equal(t, len(u.run("list", "--json").sessions()), defaultListLimit+1)
	u.try("show", "logs").exits(exitFailed).warns("is a path", "vitals score")
}

func TestDayIsTheUsersOwn(t *testing.T) {
	t.Parallel()
	now := time.Date(2026, 3, 10, 1, 30, 0, 0, time.FixedZone("", 9*60*60))
	for text, want := range map[string]string{
		"today":            "Mar  9 15:00:00 to Mar 10 15:00:00",
		"yesterday":        "Mar  8 15:00:00 to Mar  9 15:00:00",
		"2026-03-01":       "Feb 28 15:00:00 to Mar  1 15:00:00",
		"2026-03-01 12:00": "Mar  1 03:00:00 to Mar  1 03:00:00",
		"1w":               "Mar  2 16:30:00 to Mar  2 16:30:00",
	} {
		start, end, err := selection.When(text, now)
		must(t, err)
		equal(t, start.UTC().Format(time.Stamp)+" to "+end.UTC().Format(time.Stamp), want)
	}
}

func TestAmbiguousIDListsNamesThatWork(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.writeLogs(script.Healthy("run-1"), script.Healthy("run-12"), script.Healthy("6e18f465-0000-4000"))
		u.write("logs/twins.json", script.Healthy("twin").OpenAI()+script.Troubled("twin").OpenAI())
		u.scan("logs")
		equal(t, u.show("run-1").ID, "run-1")
		equal(t, u.show("6e").ID, "6e18f465-0000-4000")
		u.try("show", "nobody").exits(exitFailed).warns(`no session has the id "nobody"`)

		for _, name := range []string{"run", "twin"} {
			refusal := u.try("show", "--json", name).exits(exitFailed).warns("matches more than one session")
			equal(t, refusal.stdout, "")
			keys := map[string]bool{}
			for _, row := range strings.Split(strings.TrimSpace(refusal.stderr), "\n")[2:] {
				keys[u.show(strings.Fields(row)[2]).Key] = true
			}
			equal(t, len(keys), 2)
		}
	})
}
