package openai_test

import (
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/pipeline/formats/openai"
	"github.com/vitals/vitals/scoring/session"
)

const (
	question = `{"role":"user","content":"Hi"}`
	answer   = `{"role":"assistant","content":"Hello"}`
	list     = "[" + question + "," + answer + "]"
	object   = `{"messages":` + list + "}"
)

func read(t *testing.T, messages ...string) *session.Session {
	t.Helper()
	return logtest.Session(t, openai.Format, "["+strings.Join(messages, ",")+"]")
}

func TestEveryContainerHoldsTheSameSession(t *testing.T) {
	t.Parallel()
	want := read(t, question, answer)
	logtest.Events(t, want, "human: Hi", "assistant: Hello")
	for name, container := range map[string]struct {
		log      string
		sessions int
	}{
		"object":                {object, 1},
		"a message a line":      {question + "\n" + answer, 1},
		"list over lines":       {"[" + question + ",\n" + answer + "]", 1},
		"list with a note":      {`[{"version":2},` + question + "," + answer + "]", 1},
		"messages with a note":  {`{"messages":[{"role":"meta"},` + question + "," + answer + "]}", 1},
		"list of objects":       {"[" + object + "," + object + "]", 2},
		"list of lists":         {"[" + list + "," + list + "]", 2},
		"an object a line":      {object + "\n" + object, 2},
		"a list a line":         {list + "\n" + list, 2},
		"joined with no breaks": {list + object + list, 3},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sessions := logtest.Sessions(t, openai.Format, "", container.log)
			logtest.Equal(t, len(sessions), container.sessions)
			for _, s := range sessions {
				logtest.Equal(t, s, want)
			}
		})
	}
}

func TestObjectNamesItsSession(t *testing.T) {
	t.Parallel()
	s := logtest.Session(t, openai.Format,
		`{"id":42,"agent":"helpdesk","model":"gpt-5","title":"Refund","cwd":"/srv","created":1772359200,"system":"Be kind","messages":`+list+"}")
	logtest.Events(t, s, "injected system_prompt: Be kind", "human: Hi", "assistant: Hello")
	s.Events = nil
	start := time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)
	logtest.Equal(t, *s, session.Session{Agent: "helpdesk", ID: "42", Model: "gpt-5", Title: "Refund", Dir: "/srv", Started: start, Ended: start})
}

func TestDerivedIDsSurviveAppending(t *testing.T) {
	t.Parallel()
	before, after := read(t, question, answer), read(t, question, answer, question, answer)
	logtest.Equal(t, after.ID, before.ID)
	logtest.Equal(t, after.Events[:2], before.Events)
}

func TestSessionsThatShareAGreetingGetTheirOwnIDs(t *testing.T) {
	t.Parallel()
	one := read(t, answer, `{"role":"user","content":"Refund"}`, answer)
	other := read(t, answer, `{"role":"user","content":"Cancel"}`, answer)
	if one.ID == other.ID {
		t.Errorf("both have the id %s", one.ID)
	}
}

func TestUsageIsReadUnderEachAPIsNames(t *testing.T) {
	t.Parallel()
	for _, usage := range []string{
		`{"prompt_tokens":100,"completion_tokens":7,"prompt_tokens_details":{"cached_tokens":80}}`,
		`{"input_tokens":100,"output_tokens":7,"input_tokens_details":{"cached_tokens":80}}`,
		`{"input_tokens":20,"output_tokens":7,"cache_read_input_tokens":80}`,
		`{"input_tokens":20.0,"output_tokens":"7","cache_read_input_tokens":80}`,
	} {
		reply := `{"role":"assistant","content":"Hello","usage":` + usage + "}"
		logtest.Equal(t, read(t, reply, reply).Tokens, session.Tokens{Input: 40, Output: 14, CacheRead: 160})
	}
}

func TestMessagesThatNameTheirSessionsStayApart(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"session_id", "conversation_id"} {
		of := func(id, message string) string { return `{"` + key + `":"` + id + `",` + message[1:] }
		messages := []string{question, of("a", answer), of("b", question), answer, of("a", question)}
		for _, log := range []string{strings.Join(messages, "\n"), "[" + strings.Join(messages, ",") + "]"} {
			sessions := logtest.Sessions(t, openai.Format, "", log)
			logtest.Equal(t, len(sessions), 2)
			logtest.Equal(t, sessions[0].ID+sessions[1].ID, "ab")
			logtest.Events(t, sessions[0], "human: Hi", "assistant: Hello", "human: Hi")
			logtest.Events(t, sessions[1], "human: Hi", "assistant: Hello")
		}
	}
}
