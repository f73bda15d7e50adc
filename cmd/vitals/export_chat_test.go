package main

import (
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
)

func TestDataSetHasTheBestOrWorstSessions(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		secret := testenv.Secret()
		u.writeLogs(script.Healthy("good").Agent("Keep "+secret+" safe."), script.Troubled("bad"), script.New("short").Person("Hi").Agent("Hi."), script.New("silent").Person("Hi"))
		u.scan("logs")
		for flags, want := range map[string]string{"--since 2026-01-01": "good bad short", "--best 1": "good", "--worst 9": "bad good", "--min-score 85": "good"} {
			set := u.run(append([]string{"export", "--format", "chat"}, strings.Fields(flags)...)...).omits(secret)
			equal(t, u.pipe(set.stdout, "score", "--json", "-").ids(), want)
		}
		u.try("export", "--format", "chat", "--agent", "nobody", "-o", "set.jsonl").exits(exitFailed).warns("no session matches")
	})
}

func TestDataSetPairsEachCallWithItsResult(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.scan(u.write("s.json", `[{"role": "system", "content": "Be brief."}, {"role": "user", "content": "Look."},
		{"role": "assistant", "content": "Yes.", "tool_calls": [{"id": "a", "name": "ls", "args": {"all": true}}, {"id": "lost", "name": "ls"}, {"id": "b", "name": "pwd", "args": "-P"}]},
		{"role": "tool", "tool_call_id": "b", "content": "/"}, {"role": "system", "content": "Hurry."}, {"role": "tool", "tool_call_id": "a", "content": "bin"},
		{"role": "assistant", "content": "One folder."}, {"role": "user", "content": "Thanks."}]`))
	u.run("export", "--format", "chat").prints(`"messages":[{"role":"system","content":"Be brief."},{"role":"user","content":"Look."},` +
		`{"role":"assistant","content":"Yes.","tool_calls":[{"id":"a","type":"function","function":{"name":"ls","arguments":"{\"all\":true}"}},` +
		`{"id":"b","type":"function","function":{"name":"pwd","arguments":"{\"input\":\"-P\"}"}}]},` +
		`{"role":"tool","content":"bin","tool_call_id":"a"},{"role":"tool","content":"/","tool_call_id":"b"},` +
		`{"role":"user","content":"Hurry."},{"role":"assistant","content":"One folder."}]}`)
	u.try("export", "--best", "3").exits(exitUsage).warns("add --format chat")
	u.try("export", "--format", "chat", "--best", "3", "--worst", "3").exits(exitUsage).warns("not both")
}
