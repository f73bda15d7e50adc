package config

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/vitals/vitals/internal/testenv/expect"
)

type variables map[string]string

func (v variables) get(name string) string { return v[name] }

// load reads file as the config.toml of a new root.
func load(t *testing.T, file string, env variables) (*Settings, error) {
	t.Helper()
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "config.toml"), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(func(name string) string {
		if name == rootVariable {
			return root
		}
		return env[name]
	})
}

func mustLoad(t *testing.T, file string, env variables) *Settings {
	t.Helper()
	s, err := load(t, file, env)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func entry(s *Settings, key string) Entry {
	for _, e := range s.Entries() {
		if e.Key == key {
			return e
		}
	}
	return Entry{}
}

func TestEnvironmentOverridesTheFileAndAnEmptyVariableDoesNot(t *testing.T) {
	t.Parallel()
	s := mustLoad(t, "[score]\ngreen = 90\nyellow = 60.5\n", variables{"VITALS_SCORE_GREEN": " 95 ", "VITALS_SCORE_YELLOW": ""})
	expect.Equal(t, []float64{s.Score.Green, s.Score.Yellow}, []float64{95, 60.5})
	expect.Equal(t, entry(s, "score.green").Source, "VITALS_SCORE_GREEN")
	expect.Equal(t, entry(s, "score.yellow").Source, s.File()+":3")
	expect.Equal(t, entry(s, "database.timeout").Source, "default")
}

const wholeFile = `# mine
database.timeout = "90s"
scan = { paths = ["~/logs"] }

[redact]
emails = true
`

func TestFileIsTheSameHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	windows := strings.ReplaceAll(wholeFile, "\n", "\r\n")
	powerShell, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for _, file := range []string{wholeFile, strings.TrimSpace(wholeFile), "\ufeff" + windows, powerShell} {
		s := mustLoad(t, file, variables{"HOME": "/me"})
		expect.Equal(t, s.Database.Timeout, 90*time.Second)
		expect.Equal(t, s.Scan.Paths, []string{filepath.Join("/me", "logs")})
		expect.Equal(t, s.Redact.Emails, true)
	}
}

func TestWrongFileIsRefusedWithTheLineAndTheKey(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{
		"[score]\ngren = 90":            `:2: unknown key "score.gren"; did you mean "score.green"?`,
		"green = 90":                    `:1: unknown key "green"; did you mean "score.green"?`,
		"[judge]\ntoken = 'a'":          `:2: unknown key "judge.token"; move "token" above the first [table] line`,
		"[judge]\nscore.green = 90":     `:2: unknown key "judge.score.green"; move "score.green" above`,
		"colour = 1":                    `:1: unknown key "colour"; "vitals config" lists the keys`,
		`redact.emails = "true"`:        ":1: redact.emails must be true or false, without quotes",
		`score.green = "90"`:            ":1: score.green must be a number, without quotes",
		"score.green = 101":             ":1: score.green must be a number from 0 to 100",
		"score.green = nan":             ":1: score.green must be a number from 0 to 100",
		"score.yellow = 99":             ":1) is above score.green (85, from default)",
		`score.off = "gave_up"`:         ":1: score.off must be a list",
		`score.off = ["gave_upp"]`:      `:1: score.off is wrong: "gave_upp" is not a signal; did you mean "gave_up"?`,
		`database.timeout = "90 s"`:     ":1: database.timeout must be a time with its unit and no space",
		"database.timeout = 90":         ":1: database.timeout must be a time with its unit",
		"[database]\ntimeout = 90s":     ":2: timeout is not valid TOML",
		`trace.idle = "999999d"`:        ":1: trace.idle must be a time with its unit",
		`database.timeout = "0s"`:       ":1: database.timeout must be more than zero",
		`database.timeout = "-5s"`:      ":1: database.timeout must be more than zero",
		`database.url = " "`:            ":1: database.url is blank",
		`database.url = "mysql://db"`:   ":1: database.url must look like postgres://",
		`scan.paths = ["a", ""]`:        ":1: scan.paths is blank",
		`redact.patterns = ["("]`:       ":1: redact.patterns has an invalid pattern",
		`redact.allow = ["a*"]`:         ":1: redact.allow has a pattern that matches empty text",
		"[score\n":                      ":1: not valid TOML",
		"\nscore.green\u00a0= 90":       ":2: has a no-break space or a curly quote",
		"database.timeout = “90s”\n\n ": ":1: has a no-break space or a curly quote",
	} {
		if _, err := load(t, file, nil); err == nil || !strings.Contains(err.Error(), "config.toml"+want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestWrongVariableIsRefusedByName(t *testing.T) {
	t.Parallel()
	for _, assignment := range []string{
		"VITALS_HOME= ", "VITALS_DATABASE_URL= ", "VITALS_DATABASE_URL=localhost", "VITALS_DATABASE_TIMEOUT=90 s", "VITALS_DATABASE_TIMEOUT=0",
		"VITALS_SCORE_GREEN=high", "VITALS_SCORE_OFF=gave_up,nothing", `VITALS_REDACT_EMAILS="true"`, "VITALS_REDACT_PATTERNS=(",
	} {
		name, value, _ := strings.Cut(assignment, "=")
		if _, err := Load(variables{"HOME": t.TempDir(), name: value}.get); err == nil || !strings.HasPrefix(err.Error(), name) {
			t.Errorf("%s: got %v", assignment, err)
		}
	}
}

func TestATimeIsShownAsOneWouldWriteIt(t *testing.T) {
	t.Parallel()
	for given, want := range map[string]string{"7d": "168h", "10m": "10m", "90m": "1h30m", "70s": "1m10s", "10s": "10s", "10ms": "10ms"} {
		expect.Equal(t, entry(mustLoad(t, "", variables{"VITALS_TRACE_IDLE": given}), "trace.idle").Value, want)
	}
}

func TestVariableSplitsAListButNotAPattern(t *testing.T) {
	t.Parallel()
	s := mustLoad(t, "", variables{"VITALS_SCORE_OFF": "gave_up, cut_off", "VITALS_REDACT_PATTERNS": "acme_[a-z]{8,12}"})
	expect.Equal(t, s.Score.Off, []string{"gave_up", "cut_off"})
	expect.Equal(t, s.Redact.Patterns, []string{"acme_[a-z]{8,12}"})
}

func TestEntriesHideThePassword(t *testing.T) {
	t.Parallel()
	for url, want := range map[string]string{
		"postgres://me@db:5432/vitals":                    "postgres://me@db:5432/vitals",
		"postgres://me:swordfish@db/vitals":               "postgres://me:***@db/vitals",
		"postgres://me:sword@fi/sh@db/vitals":             "postgres://me:***@db/vitals",
		"postgres://me:key=swordfish@db/vitals":           "postgres://me:***@db/vitals",
		"postgres://me@team:swordfish@db/vitals":          "postgres://me@team:***@db/vitals",
		"postgres://db:5432/v?password=sword@fish&user=a": "postgres://db:5432/v?password=***&user=a",
		"postgres://db/v?sslpassword=swordfish":           "postgres://db/v?sslpassword=***",
	} {
		expect.Equal(t, entry(mustLoad(t, "", variables{"VITALS_DATABASE_URL": url}), "database.url").Value, want)
	}
}

func TestWeightsKeepTheirVersionUntilASettingChangesThem(t *testing.T) {
	t.Parallel()
	for file, isDefault := range map[string]bool{"": true, "score.green = 90": false, `score.off = ["gave_up"]`: false} {
		version := mustLoad(t, file, nil).Weights(nil).Version()
		expect.Equal(t, version == "default", isDefault)
	}
}

func TestRootIsTheVariableOrThePlatformsFolder(t *testing.T) {
	t.Parallel()
	home, other := t.TempDir(), t.TempDir()
	usual := filepath.Join(home, ".local", "share", "vitals")
	if runtime.GOOS == "darwin" {
		usual = filepath.Join(home, "Library", "Application Support", "vitals")
	}
	for _, c := range []struct{ name, value, want string }{
		{"VITALS_HOME", "", usual},
		{"VITALS_HOME", other, other},
		{"VITALS_HOME", "~/state", filepath.Join(home, "state")},
		{"VITALS_HOME", "~", home},
		{"XDG_DATA_HOME", other, filepath.Join(other, "vitals")},
		{"XDG_DATA_HOME", "relative", usual},
	} {
		root, _, err := findRoot(variables{"HOME": home, c.name: c.value}.get)
		if root != c.want {
			t.Errorf("%s=%s: got %q, %v; want %q", c.name, c.value, root, err, c.want)
		}
	}
}

func TestRootMustBeAFolder(t *testing.T) {
	t.Parallel()
	for _, env := range []variables{{}, {"VITALS_HOME": os.Args[0]}} {
		if _, err := Load(env.get); err == nil || !strings.Contains(err.Error(), "VITALS_HOME") {
			t.Errorf("%v: got %v", env, err)
		}
	}
}

func FuzzFileGivesValidSettingsOrIsNamed(f *testing.F) {
	for _, file := range []string{wholeFile, "[score]\ngreen = 1e1\noff = ['gave_up']", "[[scan]]\npaths = 1979-05-27", "\xff\xfea\x00=\x001\x00"} {
		f.Add([]byte(file))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s := defaults()
		if err := s.parse("config.toml", data); err != nil {
			if !strings.HasPrefix(err.Error(), "config.toml") {
				t.Fatalf("%q doesn't name the file", err)
			}
		} else if s.Database.Timeout <= 0 || !(s.Score.Green >= 0 && s.Score.Green <= 100) {
			t.Fatalf("accepted %+v", s)
		}
	})
}
