package main

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
)

func piBranch(messages string) string {
	return `{"schema_version": 1, "harness": "pi", "session_id": "s", "branch_leaf_id": "leaf", "model": null, "messages": [` + messages + `]}`
}

func TestAnalyzeGivesTheScoreOfEveryOtherDoor(t *testing.T) {
	t.Parallel()
	u, secret := newUser(t), testenv.Secret()
	// These messages are both Pi's and OpenAI's.
	messages := `{"id": "1", "role": "user", "content": [{"type": "text", "text": "Make the tests of the shop pass."}]},
		{"id": "2", "role": "assistant", "tool_calls": [{"id": "a", "name": "read", "arguments": {"path": "shop.py"}},
			{"id": "b", "function": {"name": "bash", "arguments": "{\"command\": \"pytest -q\"}"}}]},
		{"id": "3", "role": "tool", "tool_call_id": "a", "content": "Error: is a word in this file", "is_error": false},
		{"id": "4", "role": "tool", "tool_call_id": "b", "content": "1 failed with ` + secret + `\nmore", "tool_error": true, "is_error": true},
		{"id": "5", "role": "assistant", "content": "All tests pass."}`
	want := decode[scored.Session](u.pipe("["+messages+"]", "score", "--json", "-"))
	equal(t, want.Band, "red")

	u.pipe(piBranch(messages), "analyze").exits(exitOK).omits(secret).prints(
		`{"attribution":{"agent":100.0,"other":0.0,"user":0.0},"branch_leaf_id":"leaf","coaching":["`+want.Findings[0].Summary,
		`"error":null,"message_count":5,"metrics":{"agent_turns":2,"edits":0,"read_edit_ratio":1.0,"reads":1,"task_type":"coding",`+
			`"tool_call_count":2,"tool_names":["bash","read"],"total_tokens":33,"total_turns":5,"user_turns":1},`+
			`"model":"unknown","provider":"unknown","runtime_logs":[{"error":"1 failed with `,
		fmt.Sprintf(`"module":"bash","severity":"info"}],"schema_version":1,"score":%v,"session_id":"s","signals":[{"evidence":["`, math.Round(*want.Score)),
		fmt.Sprintf(`"name":%q,"penalty":%v,"severity":"warning","target":"agent"}`, want.Findings[0].Signal, want.Findings[0].Points),
		`"status":"ok","task_type":"coding","user_turn_count":1}`+"\n",
	)
	if _, err := os.Stat(u.db.Root); err == nil {
		t.Error("the state root was created")
	}
}

func TestAnalyzeOfTooLittleIsInsufficientData(t *testing.T) {
	t.Parallel()
	for _, messages := range []string{"", `{"id": "1", "role": "user", "content": "Hi"}`, `{"id": 1, "role": "other"}`} {
		newUser(t).pipe("\ufeff"+piBranch(messages), "analyze").exits(exitOK).omits("agent_turns").
			prints(`"coaching":[]`, `"runtime_logs":[]`, `"score":100,`, `"signals":[],"status":"insufficient_data","task_type":"chat"`)
	}
}

func TestAnalyzeRefusesBadInputAsPulseDoes(t *testing.T) {
	t.Parallel()
	u, good := newUser(t), piBranch("")
	for input, want := range map[string]string{
		"":                          "not valid JSON",
		good + good:                 "not valid JSON",
		strings.Repeat("[", 20_000): "JSON",
		"null":                      "one JSON object",
		strings.Replace(good, `"branch_leaf_id"`, `"leaf"`, 1): "missing required field: branch_leaf_id",
		strings.Replace(good, ": 1,", `: "1",`, 1):             "unsupported schema_version",
		strings.Replace(good, `"pi"`, `"hermes"`, 1):           "harness must be pi",
		strings.Replace(good, "[]", "null", 1):                 "messages must be an array",
		piBranch(`{"id": "1", "role": "user"}, 7`):             "messages[1] must be an object",
		piBranch(`{"id": "1", "role": "system"}`):              "messages[0] needs an id, and a role",
		piBranch(`{"role": "user"}`):                           "messages[0] needs an id, and a role",
	} {
		r := u.pipe(input, "analyze").exits(exitUsage).warns(want, "\n")
		equal(t, r.stdout, "")
		equal(t, strings.HasPrefix(r.stderr, "pulse protocol error: "), true)
	}
}
