package conversation

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// An item is what the Responses API puts between the messages.
type item struct {
	Type     logfile.Text `json:"type"`
	ID       logfile.Text `json:"id"`
	CallID   logfile.Text `json:"call_id"`
	JSCallID logfile.Text `json:"callId"` // the Agents SDK for JavaScript
	Name     logfile.Text `json:"name"`
	Status   logfile.Text `json:"status"`

	// Each tool has its own names for its input and its output.
	Arguments jsontext.Value `json:"arguments"`
	Input     jsontext.Value `json:"input"`
	Action    jsontext.Value `json:"action"`
	Actions   jsontext.Value `json:"actions"`
	Operation jsontext.Value `json:"operation"`
	Code      jsontext.Value `json:"code"`
	Queries   jsontext.Value `json:"queries"`
	Output    jsontext.Value `json:"output"`
	Outputs   jsontext.Value `json:"outputs"`
	Error     jsontext.Value `json:"error"`

	ApprovalID logfile.Text `json:"approval_request_id"`
	Approve    *bool        `json:"approve"`
}

// The Agents SDK answers so for a call that a person declined.
const notApproved = "Tool execution was not approved."

func isItem(kind logfile.Text) bool {
	return kind == "function_call" || kind == "function_call_output"
}

func (d *draft) addItem(it *item) {
	switch it.Type {
	case "function_call", "custom_tool_call", "local_shell_call", "shell_call", "apply_patch_call", "computer_call", "tool_search_call",
		"mcp_approval_request": // the mcp_call that follows an approval is its result
		d.addCall(it)
	case "function_call_output", "function_call_result", "custom_tool_call_output", "local_shell_call_output", "apply_patch_call_output", "computer_call_output", "tool_search_output":
		d.Add(it.result())
	case "shell_call_output":
		d.Add(it.shellResult())
	case "web_search_call", "file_search_call", "code_interpreter_call", "image_generation_call", "mcp_call", "hosted_tool_call": // the provider ran it
		if it.ApprovalID == "" {
			d.addCall(it)
		}
		d.Add(it.result())
	case "mcp_approval_response":
		if it.Approve != nil && !*it.Approve {
			d.Add(session.Event{Kind: session.ToolResult, CallID: it.callID(), Outcome: session.Rejected})
		}
	case "compaction":
		d.Add(session.Event{Kind: session.Compaction})
	case "reasoning", "item_reference", "mcp_list_tools", "compaction_trigger", "configuration_update", "program", "program_output":
	default:
		d.unknown(string(it.Type))
	}
}

func (it *item) callID() string { return string(cmp.Or(it.CallID, it.JSCallID, it.ApprovalID, it.ID)) }

func (d *draft) addCall(it *item) {
	var input jsontext.Value
	for _, input = range []jsontext.Value{it.Arguments, it.Input, it.Action, it.Actions, it.Operation, it.Code, it.Queries} {
		if isSet(input) {
			break
		}
	}
	call := timeline.Call(it.callID(), cmp.Or(string(it.Name), strings.TrimSuffix(string(it.Type), "_call")), input)
	if it.Type == "shell_call" {
		action := decode[struct {
			Commands []string `json:"commands"`
		}](input)
		call.Args = []session.Arg{{Name: "command", Value: strings.Join(action.Commands, "\n")}}
	}
	d.dialect = cmp.Or(d.dialect, Responses)
	d.Add(call)
}

func isSet(value jsontext.Value) bool { return len(value) > 0 && value.Kind() != 'n' }

func (it *item) result() session.Event {
	body := decode[content](it.Output).Content
	for _, output := range decode[[]struct {
		Logs string `json:"logs"`
	}](it.Outputs) {
		body = append(body, chat.Plain(output.Logs)...)
	}
	var failed *bool
	if it.Type == "mcp_call" && isSet(it.Error) {
		body, failed = chat.Plain(cmp.Or(errorMessage(it.Error), decode[content](it.Error).Text())), new(true)
	} else if it.Status == "failed" {
		failed = new(true)
	}
	result := chat.Result(it.callID(), body, failed)
	if result.Text == notApproved {
		result.Outcome = session.Rejected
	}
	return result
}

func errorMessage(apiError jsontext.Value) string {
	return decode[struct {
		Message string `json:"message"`
	}](apiError).Message
}

// shellResult joins the outputs of a call's commands. It ends as the last one
// did, like a script.
func (it *item) shellResult() session.Event {
	if it.Output.Kind() != '[' {
		return it.result()
	}
	result := session.Event{Kind: session.ToolResult, CallID: it.callID(), Outcome: session.OK}
	var text strings.Builder
	for _, command := range decode[[]struct {
		Stdout  string `json:"stdout"`
		Stderr  string `json:"stderr"`
		Outcome struct {
			Type     string `json:"type"`
			ExitCode *int   `json:"exit_code"`
		} `json:"outcome"`
	}](it.Output) {
		text.WriteString(command.Stdout + command.Stderr)
		result.ExitCode, result.Outcome = command.Outcome.ExitCode, session.OK
		if command.Outcome.Type == "timeout" || result.ExitCode != nil && *result.ExitCode != 0 {
			result.Outcome = session.Failed
		}
	}
	if result.Text = text.String(); result.Text == notApproved {
		result.Outcome, result.ExitCode = session.Rejected, nil
	}
	return result
}
