package sweagent

import (
	"cmp"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// A miniMessage has in Extra what version 2 did. Version 1 has only the text.
type miniMessage struct {
	Role       string       `json:"role"`
	Content    chat.Content `json:"content"`
	Items      chat.Content `json:"output"` // in Content's place with the Responses API
	ToolCallID string       `json:"tool_call_id"`
	Timestamp  logfile.Time `json:"timestamp"`
	Extra      struct {
		Actions logfile.List[struct {
			Command string `json:"command"`
			CallID  string `json:"tool_call_id"`
		}] `json:"actions"`
		Response struct {
			Usage chat.Usage `json:"usage"`
		} `json:"response"`
		Output    *string      `json:"raw_output"`
		ExitCode  *int         `json:"returncode"`
		Exception string       `json:"exception_info"`
		Interrupt string       `json:"interrupt_type"`
		Refused   string       `json:"model_response"`
		Timestamp logfile.Time `json:"timestamp"`
	} `json:"extra"`
}

func (doc *document) addMiniRun(b *timeline.Builder, unknown func(string)) {
	for i := range doc.Messages {
		m, first := &doc.Messages[i], len(b.Events)
		isAwaited := first > 0 && b.Events[first-1].Kind == session.ToolCall
		switch {
		case m.Role == "assistant", len(m.Extra.Actions) > 0:
			m.addAnswer(b)
		case m.Extra.Interrupt != "":
			m.addInterrupt(b, isAwaited)
		case m.Extra.Output != nil, m.Role == "tool", m.Role == "user" && isAwaited:
			b.Add(m.result())
		case m.Role == "user" && b.FirstRequest() == nil:
			b.Add(session.Event{Kind: session.Human, Text: m.Content.Text()})
		case m.Role == "user", m.Role == "system":
			b.AddSystem(m.Content.Text())
		case m.Role != "exit": // it repeats the exit status
			unknown(m.Role)
		}
		for i := first; i < len(b.Events); i++ {
			b.Events[i].Time = cmp.Or(m.Extra.Timestamp.At, m.Timestamp.At)
		}
	}
}

func (m *miniMessage) addAnswer(b *timeline.Builder) {
	b.Tokens = b.Tokens.Plus(m.Extra.Response.Usage.Tokens())
	for i := range m.Items {
		m.Content = append(m.Content, m.Items[i].Content...)
	}
	text, command := cutCommand(m.Content.Text())
	if text != "" || command == "" && len(m.Extra.Actions) == 0 {
		b.Add(session.Event{Kind: session.Assistant, Text: text})
	}
	for _, action := range m.Extra.Actions {
		b.Add(shellCall(action.CallID, action.Command))
	}
	if command != "" && len(m.Extra.Actions) == 0 {
		b.Add(shellCall("", command))
	}
}

// cutCommand takes out an answer's block of code. The harness runs it only if
// there is just one.
func cutCommand(answer string) (text, command string) {
	for _, fence := range []string{"```mswea_bash_command\n", "```bash\n"} {
		before, block, _ := strings.Cut(answer, fence)
		if command, after, ok := strings.Cut(block, "\n```"); ok && !strings.Contains(after, fence) {
			return strings.TrimSpace(before + after), strings.TrimSpace(command)
		}
	}
	return strings.TrimSpace(answer), ""
}

func (m *miniMessage) addInterrupt(b *timeline.Builder, isAwaited bool) {
	e := session.Event{Kind: session.Injected, Text: m.Content.Text()}
	switch m.Extra.Interrupt {
	case "FormatError": // the answer that it complains of is no message
		b.Add(session.Event{Kind: session.Assistant, Text: m.Extra.Refused})
	case "UserRejection":
		if isAwaited {
			e.Kind, e.Outcome = session.ToolResult, session.Rejected
		}
	case "UserInterruption":
		e.Kind = session.Interrupt
	case "UserNewTask":
		e.Kind = session.Human
	}
	b.Add(e)
}

func (m *miniMessage) result() session.Event {
	if m.Extra.Output == nil || m.Extra.ExitCode == nil {
		return outcome.Result(m.ToolCallID, m.Content.Text())
	}
	result := session.Event{
		Kind: session.ToolResult, CallID: m.ToolCallID, Text: *m.Extra.Output + m.Extra.Exception, ExitCode: m.Extra.ExitCode, Outcome: session.OK,
	}
	if *m.Extra.ExitCode != 0 {
		result.Outcome = session.Failed
	}
	return result
}
