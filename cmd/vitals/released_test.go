package main

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

// Each folder holds what one version wrote of scripted sessions. It is never
// changed once that version is released.
const releasesDir = "testdata/releases"

var keepRelease = flag.Bool("keep-release", false, "write this version's folder in "+releasesDir)

// releasedAnswers reads all that a store holds.
func (u *user) releasedAnswers() string {
	var answers strings.Builder
	for _, question := range []string{"list --subagents", "show judged --transcript", "show stalled-1", "proposals list", "tokens list", "trends --by tag"} {
		answers.WriteString(u.run(append(strings.Fields(question), "--json")...).stdout)
	}
	return answers.String()
}

const releasedConfig = "[score]\ngreen = 88\n\n[redact]\npatterns = ['ACME-[0-9]{6}']\n\n[judge]\ntimeout = \"45s\"\n"

func TestKeepRelease(t *testing.T) {
	if !*keepRelease {
		t.Skip("needs -keep-release")
	}
	dir := filepath.Join(releasesDir, version)
	onBothEngines(t, func(t *testing.T, u *user) {
		u.configure(releasedConfig)
		u = u.pointedAt(judgemock.New(t, judgemock.Pass()).URL).with("VITALS_FEEDBACK_NAME=tester")
		helper := script.Healthy("helper")
		helper.ParentID = "judged"
		proposal := u.propose()
		for _, log := range []*script.Log{script.Troubled("judged").Person("It is ACME-123456.").Agent("Thanks."), helper, script.Healthy("forgotten")} {
			u.pipe(log.ClaudeCode(), "scan", "--tag", "kept", "-").exits(exitOK)
		}
		u.run(decision("approve", 0, proposal.Digest)...)
		u.run("consent", "grant", "judge.send", "--yes")
		u.run("judge", "judged")
		u.run("feedback", "judged", "not-useful", "--note", "A note.")
		u.run("forget", "forgotten", "--yes")
		u.newToken("reader", "read")
		u.db.Exec(t, `UPDATE transcripts SET source = 'a log' WHERE source <> ''`) // the test's folder

		var engine, store string
		if u.db.URL == "" {
			u.run("consent", "grant", "agent.nudge", "--yes")
			for name, content := range map[string]string{
				"config.toml": releasedConfig, "consent.json": readFile(t, filepath.Join(u.db.Root, "consent.json")),
				"judged.trace.jsonl": u.run("bundle", "judged", "-o", "-").stdout, "export.jsonl.gz": gzipped(u.run("export").stdout),
			} {
				script.WriteFile(t, filepath.Join(dir, name), content)
			}
			u.db.Exec(t, `VACUUM`)
			engine, store = "sqlite", readFile(t, filepath.Join(u.db.Root, "vitals.db"))
		} else {
			pgDump := filepath.Join(filepath.Dir(testenv.Program(t, "VITALS_TEST_PG_CTL")), "pg_dump")
			dump, err := exec.Command(pgDump, "--inserts", "--no-owner", u.db.URL).Output()
			must(t, err)
			engine, store = "postgres", regexp.MustCompile(`(?m)^(\\|--).*\n`).ReplaceAllString(string(dump), "") // psql's own commands
		}
		script.WriteFile(t, filepath.Join(dir, engine+"-store.gz"), gzipped(store))
		script.WriteFile(t, filepath.Join(dir, engine+"-answers.jsonl.gz"), gzipped(u.releasedAnswers()))
	})
}

func TestWhatEachVersionWroteStillOpensWhole(t *testing.T) {
	t.Parallel()
	dirs, err := filepath.Glob(filepath.Join(releasesDir, "*"))
	must(t, err)
	equal(t, len(dirs) > 0, true)
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			onBothEngines(t, func(t *testing.T, u *user) { u.openRelease(dir) })
		})
	}
}

func (u *user) openRelease(dir string) {
	t, engine := u.t, "sqlite"
	read := func(name string) string { return readFile(t, filepath.Join(dir, name)) }
	u.configure(read("config.toml"))
	script.WriteFile(t, filepath.Join(u.db.Root, "consent.json"), read("consent.json"))
	if u.db.URL == "" {
		script.WriteFile(t, filepath.Join(u.db.Root, "vitals.db"), read("sqlite-store.gz"))
	} else {
		engine = "postgres"
		u.db.Exec(t, read("postgres-store.gz"))
	}

	asList := func(lines string) (values any) {
		must(t, json.Unmarshal([]byte("["+strings.ReplaceAll(strings.TrimSpace(lines), "\n", ",")+"]"), &values))
		return values
	}
	keeps(t, "answers", asList(read(engine+"-answers.jsonl.gz")), asList(u.releasedAnswers()))
	u.run("config").prints("45s", "88")
	u.run("consent", "list", "--json").prints(`"granted":true`)

	// It can go on being used.
	stored := len(u.stored())
	u.pipe(script.Healthy("forgotten").ClaudeCode(), "scan", "-").exits(exitOK)
	s := u.with("VITALS_TOKEN=of-a-later-version").serve()
	s.send(script.Healthy("later").ClaudeCode())
	s.post(sessionsRoute+"/later/feedback", `{"verb": "yes"}`).is(http.StatusOK)
	equal(t, len(u.stored()), stored+1)

	// A later scorer can't reproduce the score, and must not call that damage.
	u.try("verify", "--json", u.write("old.trace.jsonl", read("judged.trace.jsonl"))).
		prints(`"loads":true`, `"hash_matches":true`).omits(`"score_reproduces":false`)
	other := u.withAnotherStore()
	other.pipe(read("export.jsonl.gz"), "import", "-").exits(exitOK)
	equal(t, len(other.stored()), stored)
}

// keeps wants all of old in current, which may have further fields.
func keeps(t testing.TB, path string, old, current any) {
	switch old := old.(type) {
	case map[string]any:
		fields, _ := current.(map[string]any)
		for name, value := range old {
			if _, has := fields[name]; !has {
				t.Errorf("%s.%s is gone", path, name)
			}
			keeps(t, path+"."+name, value, fields[name])
		}
	case []any:
		items, _ := current.([]any)
		if len(items) != len(old) {
			t.Fatalf("%s had %d items, and has %d", path, len(old), len(items))
		}
		for i := range old {
			keeps(t, fmt.Sprint(path, ".", i), old[i], items[i])
		}
	default:
		if old != current {
			t.Errorf("%s was %v, and is %v", path, old, current)
		}
	}
}

// readFile unpacks a file named .gz.
func readFile(t testing.TB, path string) string {
	content, err := os.ReadFile(path)
	must(t, err)
	if strings.HasSuffix(path, ".gz") {
		unpacked, err := gzip.NewReader(bytes.NewReader(content))
		must(t, err)
		content, err = io.ReadAll(unpacked)
		must(t, err)
	}
	return string(content)
}
