package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/trace"
)

func TestBundleGivesTheSameBytesFromAStoreALogAPipeAndATrace(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		main, helper := script.Troubled("main"), script.Healthy("helper")
		helper.ParentID = "main"
		log := main.Write(t, u.path("logs"))
		helper.Write(t, u.path("logs/main/subagents"))
		want := u.run("bundle", log, "-o", "-").prints(`"sessions":2`).omits(u.home).stdout
		equal(t, u.db.Tables(t), nil)

		u.run("scan", "logs")
		equal(t, u.with("TZ=Asia/Tokyo").run("bundle", "main", "-o", "-").stdout, want)
		equal(t, u.pipe(helper.ClaudeCode(), "bundle", "-", "-o", "-").exits(exitOK).stdout, u.run("bundle", "agent-helper", "-o", "-").stdout)
		equal(t, u.pipe(want, "bundle", "-", "-o", "-").exits(exitOK).stdout, want)
		equal(t, u.pipe(want, "score", "-", "--json").sessions(), u.run("score", "logs", "--json").sessions())
	})
}

func TestBundleNamesAPrivateFileByItsHash(t *testing.T) {
	t.Parallel()
	u, secret := newUser(t), testenv.Secret()
	log := script.Healthy("s1").Person("Use "+secret).Write(t, u.path("logs"))
	wrote := decode[struct {
		Path   string `json:"path"`
		SHA256 string `json:"sha256"`
	}](u.run("bundle", log, "--json"))
	equal(t, wrote.Path, filepath.Join(u.db.Root, "traces", wrote.SHA256[:12]+trace.Extension))
	for path, want := range map[string]os.FileMode{wrote.Path: 0o600, filepath.Dir(wrote.Path): 0o700} {
		info, err := os.Stat(path)
		must(t, err)
		equal(t, info.Mode().Perm() == want || runtime.GOOS == "windows", true)
	}
	u.run("bundle", wrote.Path, "-o", "out/s1.gz").prints("1 redaction")
	u.run("bundle", "out/s1.gz", "-o", "-").prints(wrote.SHA256, "[REDACTED:").omits(secret)
	u.try("bundle", log, "-o", log).exits(exitUsage).warns("the file that is being read")
}

func TestBundleKeepsTheVerdictAndVerifyNeedsNoSetting(t *testing.T) {
	t.Parallel()
	judge := judgemock.New(t, judgemock.Goal("fail", aQuote))
	u := newUser(t).with("VITALS_SCORE_GREEN=99").judgedAt(judge.URL, script.Healthy("s1"))
	u.run("judge", "s1")
	text := u.run("bundle", "s1", "-o", "-").prints(`"verdict":"fail"`).stdout
	u.run("bundle", "s1", "--html", "-o", "-").prints("Was what the person asked for done?")

	colleague := newUser(t).with("VITALS_SCORE_OFF=goal_completion")
	colleague.pipe(text, "verify", "-").exits(exitOK).prints(fmt.Sprintf("%.1f", *u.show("s1").Score))
	colleague.write("traces/joined.jsonl", text+text)
	for _, run := range []result{colleague.pipe(text, "score", "-", "--json"), colleague.run("score", "traces", "--json")} {
		got, want := run.sessions()[0], u.show("s1")
		equal(t, []any{got.Mode, got.Result}, []any{want.Mode, want.Result})
	}
	equal(t, colleague.db.Tables(t), nil)
}

func TestVerifyChecksEveryFileAndFailsIfOneDoes(t *testing.T) {
	t.Parallel()
	u, secret := newUser(t), testenv.Secret()
	text := u.pipe(script.Troubled("s1").ClaudeCode(), "bundle", "-", "-o", "-").stdout
	u.write("good", text)
	u.write("changed", strings.Replace(text, `"id":"s1"`, `"id":"\u001b]0;`+secret+`"`, 1))
	var got []string
	for _, v := range decodeAll[map[string]any](u.try("verify", "--json", "changed", "absent", "good").exits(exitFailed).omits(secret)) {
		got = append(got, fmt.Sprintln(v["ok"], v["loads"], v["hash_matches"], v["score_reproduces"]))
	}
	equal(t, got, []string{"false true false true\n", "false false <nil> <nil>\n", "true true true true\n"})
	u.try("verify", "changed").exits(exitFailed).prints("not verified").omits(secret, "\x1b")
}

func TestLogOfSeveralSessionsNeedsAnID(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.writeLogs(script.Healthy("run-1"), script.Troubled("run-12"))
	u.try("bundle", "logs").exits(exitFailed).warns("several sessions", "logs#run-12")
	u.run("bundle", "logs#run-1", "-o", "-").prints(`"id":"run-1"`)
	u.try("bundle", "logs#run-2").exits(exitFailed).warns(`no session with the id "run-2"`)
	u.try("bundle", "absent.jsonl").exits(exitFailed).warns("absent.jsonl: no such file")
}

func TestDiffShowsTheDivergenceTheCallsAndTheFindings(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	fixed := script.New("b").Person("Fix test_expired_coupon in tests/test_coupons.py.").
		Edit("shop/coupons.py", "expires + DAY", "expires - \x1b[2JDAY").Run("pytest -q", "48 passed").Agent("Fixed.")
	u.writeLogs(script.Troubled("a"), fixed)
	u.run("scan", "logs")
	u.run("diff", "a", "logs/b.jsonl").fits(80).omits("\x1b").
		prints("after 1 equal event", "+ new_string: expires - DAY", "1 changed, 1 with another result, 5 only in A", "higher")
	u.try("diff", "a", "b", "--exit-code").exits(exitFailed)
	equal(t, decode[trace.Difference](u.run("diff", "a", "logs/a.jsonl", "--exit-code", "--json")).Identical, true)
}

func TestPageIsSelfContainedAndItsTextStaysText(t *testing.T) {
	t.Parallel()
	const markup = `</pre></title><script>alert(1)</script><img src="//example.invalid">`
	u, secret := newUser(t), testenv.Secret()
	log := script.Troubled("s1").Person(markup+secret).Call(markup, map[string]any{markup: markup}, strings.Repeat("filler ", 2000)+"its middle"+strings.Repeat(" filler", 2000), false)
	log.Model, log.Dir = markup, markup
	for i := range 110 { // past the dashboard's first page
		log.Run(fmt.Sprint("echo ", i), "ok")
	}
	path := log.Agent("All tests pass.").Write(t, u.path("logs"))
	page := u.run("bundle", path, "--html", "-o", "-").omits("<script", `<img src="//`, secret).
		prints("default-src &#39;none&#39;", "&lt;script&gt;alert(1)", "its middle", "echo 109", "<mark>").stdout
	equal(t, u.with("TZ=Asia/Tokyo").run("bundle", path, "--html", "-o", "-").stdout, page)
	for _, link := range regexp.MustCompile(`(?:href|src)="([^"]*)"`).FindAllStringSubmatch(page, -1) {
		anchor, isAnchor := strings.CutPrefix(link[1], "#")
		if !strings.HasPrefix(link[1], "data:") && (!isAnchor || strings.Count(page, `id="`+anchor+`"`) != 1) {
			t.Errorf("the link %q leads nowhere on the page", link[1])
		}
	}
}
