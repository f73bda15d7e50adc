package main

import "testing"

func TestLogThatShowsItsAPILateStaysOneSession(t *testing.T) {
	t.Parallel()
	const opening = `{"role":"user","content":"Hi"}` + "\n" + `{"role":"assistant","content":"Hello"}` + "\n"
	for agent, call := range map[string]string{
		"anthropic":        `{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"find","input":{}}]}`,
		"openai-responses": `{"type":"function_call","call_id":"c","name":"find","arguments":"{}"}`,
	} {
		u := newUser(t)
		u.scan(u.write("chat.jsonl", opening))
		equal(t, u.scan(u.write("chat.jsonl", opening+call)).Changed, 1)
		stored := u.stored()
		equal(t, len(stored), 1)
		equal(t, stored[0].Agent, agent)
	}
}
