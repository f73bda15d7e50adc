package main

import (
	"bytes"
	"io/fs"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

// everyByte returns the state root's names and files, the database's rows, and
// the transcripts unpacked.
func (u *user) everyByte() string {
	u.t.Helper()
	var all bytes.Buffer
	if _, err := os.Stat(u.db.Root); err == nil {
		walk(u.t, u.db.Root, func(path string, info fs.FileInfo) {
			if all.WriteString(path); !info.IsDir() {
				content, err := os.ReadFile(path)
				must(u.t, err)
				all.Write(content)
			}
		})
	}
	for _, table := range u.db.Tables(u.t) {
		all.WriteString(strings.Join(u.db.Rows(u.t, `SELECT * FROM `+table), "\n"))
	}
	for _, body := range u.db.Rows(u.t, `SELECT body FROM transcripts`) {
		transcript, err := zstd.DecodeTo(nil, []byte(body))
		must(u.t, err)
		all.Write(transcript)
	}
	return all.String()
}

// everyOutput runs each command that can print something of the folder "logs".
func (u *user) everyOutput(run func(args ...string) result) []result {
	u.t.Helper()
	results := []result{run("scan", "logs"), run("scan", "--json", "logs")}
	commands := [][]string{
		{"score", "logs"}, {"list", "--subagents"}, {"problems"}, {"export"},
		{"trends", "--by", "model"}, {"trends", "--by", "project"}, {"trends", "--by", "tool"},
	}
	for _, key := range u.db.Rows(u.t, `SELECT key FROM sessions`) {
		commands = append(commands, []string{"show", key}, []string{"show", key, "--transcript"})
	}
	for _, args := range commands {
		results = append(results, run(args...), run(append(args, "--json")...))
	}
	return append(results, run("export", "--format", "csv"))
}

func TestPlantedSecretIsInNoByteOfTheStateOrTheOutput(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		var planted []string
		plant := func() string { // each place has its own, so none is caught as a copy
			secret := testenv.Secret()
			planted = append(planted, secret[4:16], secret[len(secret)-12:]) // output gets cut and wrapped
			return secret
		}
		log := script.New(plant()).Person("Deploy with " + plant())
		argument, output := plant(), plant()
		for range 6 {
			log.Fail("deploy --with "+argument, "refused "+output)
		}
		log.Call("tool-"+plant(), map[string]any{plant(): []any{map[string]any{"deep": plant()}}}, "ok", false).Agent("Deployed with " + plant())
		log.Dir, log.Model = "/srv/"+plant(), plant()
		u.write("logs/"+plant()+".jsonl", log.ClaudeCode()+`{"type":"user","token":"`+plant()+"\"]\n")
		u.write("logs/"+plant()+".gz", gzipped(log.OpenAI())[:40])
		u.write("others/runs.json", script.Healthy("good").OpenAI()+script.Troubled("bad").OpenAI())
		u.write("labels.csv", "id,outcome\ngood,1\nbad,0\n"+plant()+",1\n")

		results := append(u.everyOutput(u.try),
			u.try("scan", plant()).exits(exitFailed),
			u.try("show", plant()).exits(exitFailed),
			u.try("list", "--band", plant()).exits(exitUsage),
			u.with("CODEX_HOME="+u.path(plant())).run("scan"),
			u.run("eval", "--json", "--labels", "labels.csv", "others"),
		)
		for _, r := range results {
			r.omits(planted...)
		}
		state := u.everyByte()
		equal(t, strings.Contains(state, "Deployed with [REDACTED:"), true)
		for _, part := range planted {
			if at := strings.Index(state, part); at >= 0 {
				t.Errorf("the state holds %q", state[max(at-60, 0):at+len(part)])
			}
		}
	})
}

func TestStricterRedactionLeavesNoTraceOfWhatWasStored(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.write("log", `[{"role":"user","content":"Bill acme-52114 today"},{"role":"assistant","content":"Billed."}]`)
		u.scan("log")
		equal(t, strings.Contains(u.everyByte(), "acme-52114"), true)
		equal(t, u.with(`VITALS_REDACT_PATTERNS=acme-\d{4,6}`).scan("log").Changed, 1)
		equal(t, strings.Contains(u.everyByte(), "acme-52114"), false)
	})
}

func TestStricterRedactionLeavesNoTraceInAVerdict(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock := judgemock.New(t, judgemock.Goal("fail", "Billed acme-52114 twice"), judgemock.Pass())
		u = u.judgedAt(mock.URL, script.Healthy("s").Agent("Billed acme-52114 twice"), script.Healthy("untouched"))
		u.run("judge", "s", "--json").prints("acme-52114")
		u.run("judge", "untouched")
		u = u.with(`VITALS_REDACT_PATTERNS=acme-\d{4,6}`)
		u.scan("logs")
		equal(t, strings.Contains(u.everyByte(), "acme-52114"), false)
		u.run("show", "s").omits("gone on")
		u.run("show", "untouched").prints("Judged by")
	})
}

func TestDatabasePasswordIsNeverPrinted(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	// A folder with no socket in it, so nothing is dialled.
	unreachable := u.with("VITALS_DATABASE_URL=postgres://me:swordfish@/vitals?host=" + u.home)
	unreachable.run("config").omits("swordfish")
	unreachable.try("scan").exits(exitFailed).warns("connect to PostgreSQL", "unset VITALS_DATABASE_URL").omits("swordfish")
	u.with("VITALS_DATABASE_URL=postgres://me:swordfish@localhost:port/vitals").try("list").exits(exitUsage).
		warns("VITALS_DATABASE_URL: database.url").omits("swordfish")
}

func TestCommandsThatOnlyReadLeaveAnAbsentRootAbsent(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u.writeLogs(script.Healthy("good"), script.Troubled("bad"))
		u.write("labels.csv", "good,1\nbad,0\n")
		for _, line := range []string{"score logs", "eval --labels labels.csv logs", "signals", "config", "version", "completion bash", "help"} {
			u.run(strings.Fields(line)...)
		}
		equal(t, u.run("list", "--json").warns(`run "vitals scan" first`).stdout, "")
		u.run("list", "--demo").warns(`run "vitals scan --demo" first`)
		u.try("show", "good").exits(exitFailed).warns("no store yet")

		if _, err := os.Stat(u.db.Root); err == nil {
			t.Error("the root was created")
		}
		equal(t, u.db.Tables(t), nil)
	})
}

func TestOnlyItsOwnerCanReadTheState(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no such modes")
	}
	u := newUser(t)
	u.writeManyLogs()
	u.scan()
	u.scan("--demo")
	scan := u.start("scan", "logs", "-") // some files last only as long as a scan
	u.awaitRows(`SELECT session_key FROM runs`)
	names := ""
	walk(t, u.db.Root, func(path string, info fs.FileInfo) {
		if names += info.Name(); info.Mode() != 0o600 && info.Mode() != fs.ModeDir|0o700 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
	})
	scan.kill()
	equal(t, strings.Contains(names, "vitals.db-wal") && strings.Contains(names, "worker-"), true)
}
