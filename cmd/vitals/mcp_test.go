package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
)

func TestAnMCPClientListsAndCallsTheTools(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	client, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), &mcp.CommandTransport{Command: u.command("mcp")}, nil)
	must(t, err)
	call := func(tool string, arguments map[string]any, fails bool, wants ...string) string {
		t.Helper()
		result, err := client.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		must(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		for _, want := range wants {
			if !strings.Contains(text, want) || result.IsError != fails || (result.StructuredContent == nil) != fails {
				t.Errorf("%s %v: want %q and failure %v, got %s", tool, arguments, want, fails, text)
			}
		}
		return text
	}

	listed, err := client.ListTools(t.Context(), nil)
	must(t, err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
		equal(t, tool.Annotations.ReadOnlyHint, true)
		call(tool.Name, map[string]any{"unheard_of": 1}, true, "")
	}
	equal(t, names, []string{"vitals_findings", "vitals_problems", "vitals_sessions", "vitals_trends"})
	call("vitals_sessions", nil, true, "vitals scan")
	_, err = os.Stat(u.db.Root)
	equal(t, os.IsNotExist(err), true)

	secret := testenv.Secret()
	here := []*script.Log{script.Troubled("here-1"), script.Troubled("here-2"), script.New("here-3").Person("Use " + secret).Agent("I will.")}
	for _, log := range here {
		log.Dir, err = filepath.EvalSymlinks(u.home)
		must(t, err)
	}
	u.writeLogs(append(here, script.Troubled("elsewhere"))...)
	u.scan("logs")
	before := u.everything()

	problems := call("vitals_problems", map[string]any{"project": "."}, false, script.FalseClaim, `"sessions":3`, "here-1")
	equal(t, strings.Contains(problems, "elsewhere"), false)
	call("vitals_sessions", map[string]any{"sort": "score", "limit": 1}, false, `"band":"red"`, `"next_offset":1`)
	equal(t, strings.Contains(call("vitals_sessions", nil, false, "here-3"), secret), false)
	call("vitals_findings", map[string]any{"session_id": "here-1"}, false, "all tests pass", "advice")
	call("vitals_findings", map[string]any{"session_id": "here"}, true, "more than one")
	call("vitals_trends", map[string]any{"by": "project"}, false, `"key":"shop"`, "mean_score")
	call("vitals_trends", map[string]any{"since": "a while"}, true, "since is wrong")
	equal(t, u.everything(), before)
	must(t, client.Close())
}
