package main

import (
	"bytes"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

// diagnoses wants one check of doctor's to come out so, and to mention a text.
// It also holds doctor to its exit status, and to a fix for each failure.
func (u *user) diagnoses(name string, status hosts.Status, text string) result {
	u.t.Helper()
	r, wantExit, found := u.try("doctor", "--json"), exitOK, false
	for _, check := range decodeAll[hosts.Check](r) {
		if check.Status == hosts.Failed {
			wantExit = exitFailed
			equal(u.t, check.Fix != "", true)
		}
		found = found || check.Name == name && check.Status == status && strings.Contains(check.Detail+check.Fix, text)
	}
	if !found {
		u.t.Errorf("want %s to be %s with %q in %v", name, status, text, r)
	}
	return r.exits(wantExit)
}

func TestDoctorTicksNothingThatIsAbsentAndCreatesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, check := range decodeAll[hosts.Check](u.run("doctor", "--json")) {
		if check.Name != "settings" && check.Name != "consent" {
			equal(t, check.Name+" "+string(check.Status), check.Name+" not_checked")
		}
	}
	u.onTerminal("doctor").prints("not checked").fits(80)
	if _, err := os.Stat(u.db.Root); err == nil {
		t.Error("the state root was created")
	}
}

func TestDoctorReadsTheStoreAndTheQueue(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.writeLogs(script.Healthy("s"))
		u.scan("logs")
		u.diagnoses("store", hosts.OK, "1 session").exits(exitOK)
		u.db.Exec(t, `INSERT INTO river_job (kind, queue, args, max_attempts, scheduled_at) VALUES ('score', 'score', '{}', 3, '2020-01-01 00:00:00')`)
		u.diagnoses("queue", hosts.Failed, "no worker")
	})
}

func TestDoctorFindsTroubleInTheStateRoot(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(script.Healthy("s"))
	u.scan("logs")
	in := func(name string) string { return filepath.Join(u.db.Root, name) }

	if runtime.GOOS != "windows" {
		u.configure("[score]\ngreen = 90")
		must(t, os.Chmod(in("config.toml"), 0o644))
		u.diagnoses("permissions", hosts.OK, "")
		u.configure("[judge]\napi_key = \"k\"")
		u.diagnoses("permissions", hosts.Failed, "config.toml has the mode 0644")
		must(t, os.Chmod(u.db.Root, 0o755))
		u.diagnoses("permissions", hosts.Failed, "0755")
	}
	u.with("VITALS_JUDGE_URL=x").diagnoses("settings", hosts.Warning, "VITALS_JUDGE_URL")
	u.with("VITALS_SCORE_GREEN=high").diagnoses("settings", hosts.Failed, "score.green")
	u.with("VITALS_HOME="+in("vitals.db")).diagnoses("state root", hosts.Failed, "is a file")
	script.WriteFile(t, in("consent.json"), "{")
	u.diagnoses("consent", hosts.Failed, "damaged")

	data, err := os.ReadFile(in("vitals.db"))
	must(t, err)
	copy(data[len(data)-4096:], bytes.Repeat([]byte{0xAA}, 4096))
	must(t, os.WriteFile(in("vitals.db"), data, 0o600))
	u.diagnoses("store", hosts.Failed, "vitals.db")
	u.diagnoses("queue", hosts.NotChecked, "")
}

func TestDoctorCallsTheJudgeOnlyWithConsent(t *testing.T) {
	t.Parallel()
	secret := testenv.Secret()
	mock := judgemock.New(t, judgemock.Status(http.StatusOK, `{"data": []}`))
	u := newUser(t).with("VITALS_JUDGE_BASE_URL="+mock.URL, "VITALS_JUDGE_MODEL=heron", "VITALS_JUDGE_API_KEY="+secret)
	u.diagnoses("judge", hosts.NotChecked, "consent grant judge.send")
	equal(t, len(mock.Requests()), 0)

	u.run("consent", "grant", "judge.send", "--yes")
	u.diagnoses("judge", hosts.OK, "answers")
	equal(t, mock.Requests(), []string{""})
	mock.Then(judgemock.Status(http.StatusUnauthorized, `{"error": "wrong key `+secret+`"}`))
	u.diagnoses("judge", hosts.Failed, "judge.api_key").omits(secret)
	mock.Then(judgemock.Status(http.StatusNotFound, ""))
	u.diagnoses("judge", hosts.NotChecked, "lists no models")

	other := judgemock.New(t, judgemock.Pass())
	mock.Then(judgemock.Status(http.StatusTemporaryRedirect, "", "Location", other.URL))
	u.diagnoses("judge", hosts.Failed, "redirect")
	u.with("VITALS_JUDGE_BASE_URL="+other.URL).diagnoses("consent", hosts.Failed, "the destination is now")
	equal(t, len(other.Requests()), 0)
}

func TestDoctorFindsAnAgentThatIsWiredWrong(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("install", "claude-code", "--yes")
	u.diagnoses("claude-code", hosts.OK, version)
	u.withAnotherStore().diagnoses("claude-code", hosts.Failed, "uses the state root "+u.db.Root)

	installed, binary := u.homeFiles()[claudeSettings], filepath.ToSlash(u.command().Path)
	breakages := map[string][2]string{
		"doesn't run":       {binary, filepath.ToSlash(u.path("gone"))},
		"lacks the Stop":    {`"Stop"`, `"Notification"`},
		"disableAllHooks":   {"{\n  \"hooks\"", `{"disableAllHooks": true, "hooks"`},
		"is not valid JSON": {"]", ""},
		"has lost":          {installed, "{}"},
	}
	if runtime.GOOS != "windows" {
		old := u.write("old", "#!/bin/sh\necho '{\"version\": \"0.0.1\", \"scorer\": \"1\"}'")
		must(t, os.Chmod(old, 0o700))
		breakages["version 0.0.1"] = [2]string{binary, old}
	}
	for want, change := range breakages {
		u.write(claudeSettings, strings.ReplaceAll(installed, change[0], change[1]))
		u.diagnoses("claude-code", hosts.Failed, want)
	}
}

func TestAStateRootMadeWithMkdirIsClosedUnlessItHoldsOtherThings(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("has no modes")
	}
	for file, want := range map[string]os.FileMode{"config.toml": 0o700, "notes.txt": 0o755} {
		u := newUser(t)
		must(t, os.Chmod(u.write("root/"+file, ""), 0o644))
		must(t, os.Chmod(u.path("root"), 0o755))
		u.with("VITALS_HOME=" + u.path("root")).run("scan")
		info, err := os.Stat(u.path("root"))
		must(t, err)
		equal(t, info.Mode().Perm(), want)
	}
}
