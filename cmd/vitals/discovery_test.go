package main

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/vitals/vitals/internal/testenv/hermesrun"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline"
)

func codexLog(id string) string {
	return fmt.Sprintf(`{"type":"session_meta","payload":{"id":%q}}
{"type":"response_item","payload":{"type":"message","role":"user","content":[{"type":"input_text","text":"Hello"}]}}
`, id)
}

// hermesDatabase creates a state.db and holds it open, as a running Hermes
// does. So what say adds stays in the -wal.
func hermesDatabase(t *testing.T, home, id string) (say func(text string)) {
	t.Helper()
	db, err := sql.Open("sqlite", script.WriteFile(t, filepath.Join(home, "state.db"), ""))
	must(t, err)
	t.Cleanup(func() { _ = db.Close() })
	exec := func(statement string, args ...any) {
		_, err := db.ExecContext(t.Context(), statement, args...)
		must(t, err)
	}
	exec(`PRAGMA journal_mode = WAL;
		CREATE TABLE sessions (id TEXT, source TEXT, started_at REAL);
		CREATE TABLE messages (id INTEGER PRIMARY KEY, session_id TEXT, role TEXT, content TEXT, tool_calls TEXT, timestamp REAL)`)
	exec(`INSERT INTO sessions VALUES (?, 'cli', 1772355600)`, id)
	say = func(text string) {
		exec(`INSERT INTO messages (session_id, role, content) VALUES (?, 'user', ?)`, id, text)
	}
	say("Hello")
	return say
}

func (u *user) storedIDs() (ids []string) {
	u.t.Helper()
	for _, s := range u.stored() {
		ids = append(ids, s.Agent+"/"+s.ID)
	}
	return ids
}

func TestScanLooksWhereEachAgentWrites(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		for place, prefix := range map[string]string{"usual": ".", "moved": "elsewhere/"} {
			script.Healthy("1-"+place).Write(t, u.path(prefix+"claude/projects/shop"))
			u.write(prefix+"claude/projects/shop/keys.json", script.Healthy("never read").OpenAI())
			u.write(prefix+"codex/sessions/2026/03/01/rollout.jsonl", codexLog("2-"+place))
			hermesDatabase(t, u.path(prefix+"hermes"), "3-"+place)
			hermesDatabase(t, u.path(prefix+"hermes/profiles/work"), "4-"+place)
		}
		u.scan()
		equal(t, u.storedIDs(), []string{"claude-code/1-usual", "codex/2-usual", "hermes/3-usual", "hermes/4-usual"})

		moved := u.withAnotherStore().with(
			"CLAUDE_CONFIG_DIR="+u.path("elsewhere/claude"), "CODEX_HOME="+u.path("elsewhere/codex"), "HERMES_HOME="+u.path("elsewhere/hermes"))
		u.write("mine/run.json", script.Healthy("5-mine").OpenAI())
		moved.configure(`scan.paths = ["~/mine"]`)
		moved.scan()
		equal(t, moved.storedIDs(), []string{"claude-code/1-moved", "codex/2-moved", "hermes/3-moved", "hermes/4-moved", "openai/5-mine"})
	})
}

func TestScanSaysWhereItLookedWhenItFindsNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	found := u.with("CODEX_HOME="+u.path("work")).run("scan").warns(
		"Found no sessions", u.path(".claude/projects")+" (absent)", u.path("work/sessions"), "state.db", "vitals scan --demo")
	equal(t, found.stdout, "")
}

func TestRowsThatAreOnlyInHermesWriteAheadLogAreScanned(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		say := hermesDatabase(t, u.path(".hermes"), "s")
		equal(t, u.scan().New, 1)
		equal(t, u.scan(), pipeline.ScanReport{Logs: pipeline.Logs{Unchanged: 1}})

		before, err := os.Stat(u.path(".hermes/state.db"))
		must(t, err)
		say("Are you there?")
		equal(t, u.scan().Changed, 1)
		equal(t, u.show("s").Counts.HumanTurns, 2)
		after, err := os.Stat(u.path(".hermes/state.db"))
		must(t, err)
		equal(t, after.ModTime(), before.ModTime())
	})
}

func TestRealHermesIsScannedInMidTurnAndAfter(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		reached, resume := make(chan struct{}, 1), make(chan struct{})
		pause := func() {
			select {
			case reached <- struct{}{}:
			default: // Hermes asked again
			}
			select {
			case <-resume:
			case <-t.Context().Done():
			}
		}
		h := hermesrun.New(t, hermesrun.Script{"build": {hermesrun.Shell("echo built"), {Text: "It builds.", Before: pause}}})
		u = u.with("HERMES_HOME=" + h.Home)
		chat := h.Command(t.Context(), "chat", "--quiet", "--query", "build")
		must(t, chat.Start())
		ended := make(chan error, 1)
		go func() { ended <- chat.Wait() }()

		select {
		case <-reached:
		case err := <-ended:
			t.Fatal("Hermes ended early:", err)
		}
		equal(t, u.scan().New, 1)
		close(resume)
		must(t, <-ended)

		equal(t, u.scan().Changed, 1)
		equal(t, u.scan(), pipeline.ScanReport{Logs: pipeline.Logs{Unchanged: 1}})
		equal(t, u.stored(), u.run("score", "--json", h.StateDB()).sessions())
		u.run("show", u.stored()[0].ID, "--transcript").prints("echo built", "It builds.")
	})
}
