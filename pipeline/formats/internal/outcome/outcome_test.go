package outcome_test

import (
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/scoring/session"
)

const traceback = "Traceback (most recent call last):\n  File \"a.py\", line 1\n"

func TestFailuresAreKnownByTheirShape(t *testing.T) {
	t.Parallel()
	wantOutcome(t, session.Failed, map[string][]string{
		"a harness's words": {
			"Error: user not found", "ERROR - no such order", "Error executing tool search: timeout", "Error in get_weather: bad city",
			"Error code: 429 - slow down", "An error occurred while running the tool", "Failed to fetch the page", "Unknown tool: serch",
			"Tool 'serch' not found", "<error>no</error>", "Command timed out", "404 Not Found", "HTTP Error 503: Unavailable",
			"The last command <command>make\nall</command> timed out and was killed",
			"❌ Error: no seat", "\x1b[31mError:\x1b[0m no seat", `"Error: no seat"`,
		},
		"a runtime's words": {
			"KeyError: 'id'", "ValueError('bad')", "requests.exceptions.ConnectionError: refused", "starting\n" + traceback + "KeyError: 1",
			"starting\n" + traceback + "Exception: no", `Exception in thread "main" java.lang.Error`, "panic: nil map",
			"[Errno 2] No such file or directory: 'a'", "Command '['make']' returned non-zero exit status 2.",
			"403 Client Error: Forbidden for url: x", "a.js:1\nthrow 1\n\nNode.js v22.1.0", "usage: a.py [-h]\na.py: error: too few arguments",
		},
		"a program's complaint": {
			"bash: line 1: pyhton: command not found", "/bin/sh: 1: jq: not found", "cat: a.txt: No such file or directory",
			"ls: cannot access 'x': No such file or directory", "./run.sh: line 3: /etc/a: Permission denied", "fatal: not a git repository",
			"a.txt\nrm: cannot remove 'b': Is a directory", "make[1]: *** [all] Error 2", "python3.12: No module named x",
			"cut: bad range\nTry 'cut --help' for more information.", "curl: (6) Could not resolve host: x",
		},
		"an error field": {
			`{"error":"no seat"}`, `{"error":{"code":-32601},"id":1,"jsonrpc":"2.0"}`, `{"errors":[{"message":"no"}],"data":null}`,
			`{"success":false,"message":"no"}`, `{"content":[],"isError":true}`, `{"status":"failed","paid":false}`, `{"status_code":404}`,
			`{"status":"error","order_id":7,"message":"not found"}`, `{"result":"Error: no seat"}`, `{"stdout":"","stderr":"KeyError: 1"}`,
			`{'error': "can't", 'retry': True, 'hint': None}`, `{'ok': False, 'why': 'it\'s "bad" \x1b'}`,
		},
	})
}

func TestLookAlikesAreNoFailures(t *testing.T) {
	t.Parallel()
	wantOutcome(t, session.OK, map[string][]string{
		"plain results": {"", "Done", "0 errors, 2 warnings", "Errors: 0", "Error: none", "error.log\nerrors.go", "error-pages/"},
		"logs": {
			"2026-03-01 10:00:00 ERROR db down\n2026-03-01 10:00:01 INFO db up", "ERROR: db down\nINFO: retrying\nINFO: db up",
			"10:00:00 started\n" + traceback + "KeyError: 1", "10:00:00 started\ncron: /etc/a: Permission denied",
			"Summary\n" + traceback + "KeyError: 1\nrecovered",
		},
		"source code": {
			"#!/bin/sh\necho 'Error: no'\nexit 1", "def f():\n    return_code = 1", "rc = 2\nprint(rc)", `error("bad input")`,
			"try:\n    f()\nexcept KeyError:\n    raise ValueError('x')", "class AppError(Exception):\n    pass",
		},
		"search results": {
			"a.py:    # cannot open the file twice", "README.md: if you see: command not found", "a.go:12: return errors.New(\"not found\")",
		},
		"prose": {
			"Error handling in Go: a guide", "Note: you cannot create two accounts", "description: cannot be empty",
			"usage: tool [-h]\n\noptions:\n  -h  show help", "Command reference\nA call is timed out after 5 s.", "Exit code 1 means no match",
		},
		"records": {
			`{"error":null,"data":[1]}`, `{"error":"","errors":[]}`, `{"error":false}`, `{"errors":0}`, `{"status":"ok","errors":["row 3 skipped"]}`,
			`{"payment_id":7,"status":"failed"}`, `{"jobId":7,"name":"ci","branch":"main","error":"tests failed"}`, `{"data":{"error":"x"}}`,
			`[{"level":"error","error":"x"}]`, "{\"error\":\"a\"}\n{\"error\":\"b\"}", `{"title":"Crash","message":"Error: x"}`,
			`{'error': None, 'note': 'False'}`, `{"success":true,"success_rate":0}`,
		},
	})
}

func wantOutcome(t *testing.T, want session.Outcome, groups map[string][]string) {
	t.Helper()
	for group, outputs := range groups {
		for _, output := range outputs {
			if got := outcome.Result("c", output).Outcome; got != want {
				t.Errorf("%s: %q is %s, want %s", group, output, got, want)
			}
		}
	}
}

func TestExitCodeDecidesWhateverTheOutputSays(t *testing.T) {
	t.Parallel()
	for output, want := range map[string]int{
		"Exit code: 0\nError: expected":                        0,
		`{"returncode":0,"stderr":"Error: expected"}`:          0,
		"Command: make\nWall time: 1s\nExit code: 2\nall good": 2,
		"all good\n[exit code 3]":                              3,
		"all good\n(exit 4)":                                   4,
		"all good\nexit status 1":                              1,
		"exit=5\nall good":                                     5,
		"Process exited with code -9":                          -9,
		"Command failed with exit code 1: make":                1,
		`{"exitCode":"2","success":true}`:                      2,
		`{'stdout': '', 'returncode': 1}`:                      1,
	} {
		result := outcome.Result("c", output)
		if result.ExitCode == nil || *result.ExitCode != want || (result.Outcome == session.Failed) != (want != 0) {
			t.Errorf("%q: got %+v, want the code %d", output, result, want)
		}
	}
}

func TestWrappingIsTakenOffOnlyWhereNothingIsLost(t *testing.T) {
	t.Parallel()
	for output, want := range map[string]string{
		"<returncode>0</returncode>\n<output>\nhi</output>": "hi",
		`{"exit_code":1,"stdout":"a","stderr":"b"}`:         "a\nb",
		`{"exit_code":0,"stdout":"a","cwd":"/"}`:            `{"exit_code":0,"stdout":"a","cwd":"/"}`,
	} {
		logtest.Equal(t, outcome.Result("c", output).Text, want)
	}
}
