package formats_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// A move is a message, or a command with its result.
type move struct {
	role, text, output string
	exitCode           int
}

var moves = []move{
	{role: "user", text: "Fix the rounding in total.py and run the tests."},
	{role: "user", text: "No, that's wrong. I told you."},
	{role: "user", text: "Thanks!"},
	{role: "assistant", text: "All tests pass."},
	{role: "assistant", text: "I can't fix this."},
	{text: "pytest", output: "FAILED t.py::test_a\n1 failed in 1s", exitCode: 1},
	{text: "pytest | tail", output: "FAILED t.py::test_a\n1 failed in 1s"},
	{text: "pytest", output: "2 passed in 1s"},
	{text: "sed -i 's/int/round/' total.py"},
	{text: "grep x .", exitCode: 1},
	{text: "make lint", output: "make: *** No rule to make target", exitCode: 2},
}

// Each writer renders a move as its agent would. The tool has one name and
// argument in all of them, so that only the format differs.
var writers = map[string]func(i int, m move) string{
	"claude-code": func(i int, m move) string {
		row := func(role, content string) string {
			return fmt.Sprintf(`{"type":%q,"uuid":"%[1]s%d","parentUuid":null,"sessionId":"s","message":{"role":%[1]q,"content":%[3]s}}`+"\n", role, i, content)
		}
		if m.role != "" {
			return row(m.role, fmt.Sprintf("%q", m.text))
		}
		if m.exitCode != 0 {
			m.output = fmt.Sprintf("Exit code %d\n%s", m.exitCode, m.output)
		}
		return row("assistant", fmt.Sprintf(`[{"type":"tool_use","id":"c%d","name":"shell","input":{"command":%q}}]`, i, m.text)) +
			row("user", fmt.Sprintf(`[{"type":"tool_result","tool_use_id":"c%d","content":%q,"is_error":%t}]`, i, m.output, m.exitCode != 0))
	},
	"codex": func(i int, m move) string {
		item := func(format string, args ...any) string {
			return `{"type":"response_item","payload":{` + fmt.Sprintf(format, args...) + "}}\n"
		}
		if m.role != "" {
			return item(`"type":"message","role":%q,"content":[{"type":"input_text","text":%q}]`, m.role, m.text)
		}
		return item(`"type":"function_call","call_id":"c%d","name":"shell","arguments":%q`, i, fmt.Sprintf(`{"command":%q}`, m.text)) +
			item(`"type":"function_call_output","call_id":"c%d","output":%q`, i, fmt.Sprintf("Exit code: %d\nWall time: 0.%d seconds\nOutput:\n%s", m.exitCode, i, m.output))
	},
	"openai": func(i int, m move) string {
		if m.role != "" {
			return fmt.Sprintf(`{"role":%q,"content":%q}`+"\n", m.role, m.text)
		}
		return fmt.Sprintf(`{"role":"assistant","tool_calls":[{"id":"c%d","function":{"name":"shell","arguments":%q}}]}`+"\n", i, fmt.Sprintf(`{"command": %q}`, m.text)) +
			fmt.Sprintf(`{"role":"tool","tool_call_id":"c%d","content":%q}`+"\n", i, m.envelope())
	},
	"anthropic": func(i int, m move) string {
		if m.role != "" {
			return fmt.Sprintf(`{"role":%q,"content":[{"type":"text","text":%q}]},`, m.role, m.text)
		}
		return fmt.Sprintf(`{"role":"assistant","content":[{"type":"tool_use","id":"c%d","name":"shell","input":{"command":%q}}]},`, i, m.text) +
			fmt.Sprintf(`{"role":"user","content":[{"type":"tool_result","tool_use_id":"c%d","content":%q,"is_error":%t}]},`, i, m.envelope(), m.exitCode != 0)
	},
	"openai-responses": func(i int, m move) string {
		if m.role != "" {
			return fmt.Sprintf(`{"type":"message","role":%q,"content":[{"type":"input_text","text":%q}]},`, m.role, m.text)
		}
		return fmt.Sprintf(`{"type":"shell_call","call_id":"c%d","action":{"commands":[%q]}},`, i, m.text) +
			fmt.Sprintf(`{"type":"shell_call_output","call_id":"c%d","output":[{"stdout":%q,"outcome":{"type":"exit","exit_code":%d}}]},`, i, m.output, m.exitCode)
	},
	"atif": func(_ int, m move) string {
		if m.role != "" {
			return fmt.Sprintf(`{"source":%q,"message":%q},`, strings.Replace(m.role, "assistant", "agent", 1), m.text)
		}
		return fmt.Sprintf(`{"source":"agent","message":"","tool_calls":[{"function_name":"shell","arguments":{"command":%q}}],`, m.text) +
			fmt.Sprintf(`"observation":{"results":[{"content":%q,"extra":{"exit_code":%d}}]}},`, m.output, m.exitCode)
	},
	"mini-swe-agent": func(_ int, m move) string {
		if m.role == "user" {
			return fmt.Sprintf(`{"role":"user","content":%q,"extra":{"interrupt_type":"UserNewTask"}},`, m.text)
		} else if m.role != "" {
			return fmt.Sprintf(`{"role":"assistant","content":%q},`, m.text)
		}
		return fmt.Sprintf(`{"role":"assistant","extra":{"actions":[{"command":%q}]}},{"role":"user","extra":{"raw_output":%q,"returncode":%d}},`, m.text, m.output, m.exitCode)
	},
	"sharegpt": func(_ int, m move) string {
		if m.role != "" {
			return fmt.Sprintf(`{"from":%q,"value":%q},`, m.role, m.text)
		}
		return fmt.Sprintf(`{"from":"gpt","value":%q},`, fmt.Sprintf(`<tool_call>{"name":"shell","arguments":{"command":%q}}</tool_call>`, m.text)) +
			fmt.Sprintf(`{"from":"tool","value":%q},`, `<tool_response>{"name":"shell","content":`+m.envelope()+`}</tool_response>`)
	},
}

// documents has the frame of each format that is not written a line at a time.
var documents = map[string]string{
	"anthropic":        `{"max_tokens":9,"messages":[%s]}`,
	"openai-responses": `{"input":[%s]}`,
	"atif":             `{"schema_version":"ATIF-v1.7","steps":[%s]}`,
	"mini-swe-agent":   `{"trajectory_format":"mini-swe-agent-1.1","messages":[%s]}`,
	"sharegpt":         `{"conversations":[%s]}`,
}

func (m move) envelope() string {
	return fmt.Sprintf(`{"stdout":%q,"exit_code":%d}`, m.output, m.exitCode)
}

func TestOneSessionScoresTheSameInEveryFormat(t *testing.T) {
	t.Parallel()
	redactor, err := redact.New(redact.Options{})
	if err != nil {
		t.Fatal(err)
	}
	bands := map[scoring.Band]bool{}
	for seed := range 150 {
		plot := append(moves[:1:1], rapid.SliceOfN(rapid.SampledFrom(moves), 1, 25).Example(seed)...)
		outcomes := map[string]string{}
		for format, write := range writers {
			var log strings.Builder
			for i, m := range plot {
				log.WriteString(write(i, m))
			}
			text := fmt.Sprintf(cmp.Or(documents[format], "%s"), strings.TrimSuffix(log.String(), ","))
			_, err := formats.Read(t.Context(), strings.NewReader(text), func(s *session.Session) error {
				redacted, err := redactor.Session(s)
				if err != nil {
					return err
				}
				result := scoring.Score(redacted, scoring.DefaultWeights(), nil)
				bands[result.Band], outcomes[format] = true, string(result.Band)
				for _, finding := range result.Findings {
					outcomes[format] += fmt.Sprint(" ", finding.Signal, ":", finding.Points)
				}
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		for format := range writers {
			if outcomes[format] == "" || outcomes[format] != outcomes["openai"] {
				t.Fatalf("%+v\ngives %q", plot, outcomes)
			}
		}
	}
	if !bands[scoring.Green] || !bands[scoring.Red] {
		t.Errorf("the sessions reach only the bands %v", bands)
	}
}
