package opencode

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// An entry is a message of OpenCode 2, which holds its own parts.
type entry struct {
	ID    string             `json:"id"`
	Type  string             `json:"type"`
	Time  times              `json:"time"`
	Text  string             `json:"text"`
	Files logfile.List[item] `json:"files"`

	Model struct {
		ID string `json:"id"`
	} `json:"model"`
	Content logfile.List[block] `json:"content"`
	Finish  string              `json:"finish"`
	Error   problem             `json:"error"`
	Cost    float64             `json:"cost"`
	Tokens  tokens              `json:"tokens"`

	Command string `json:"command"`
	Output  struct {
		Text string `json:"output"`
	} `json:"output"`
	Status  string `json:"status"`
	Summary string `json:"summary"`
	Outcome string `json:"outcome"`

	seq int64 // its place in the database
}

type problem struct {
	Type    string `json:"type"`
	Message string `json:"message"`
}

// A block is a part of an answer.
type block struct {
	Type  string `json:"type"`
	Text  string `json:"text"`
	ID    string `json:"id"`
	Name  string `json:"name"`
	Time  times  `json:"time"`
	State struct {
		Status   string             `json:"status"`
		Input    jsontext.Value     `json:"input"`
		Content  logfile.List[item] `json:"content"`
		Error    problem            `json:"error"`
		Metadata struct {
			Exit    logfile.Text `json:"exit"`
			Status  logfile.Text `json:"status"`
			Timeout isTrue       `json:"timeout"`
		} `json:"metadata"`
	} `json:"state"`
}

// An item is a text or a file.
type item struct {
	Text string    `json:"text"`
	MIME string    `json:"mime"`
	Data chat.Size `json:"data"`
	URI  chat.Size `json:"uri"`
}

func attachmentsOf(items []item) (found []session.Attachment) {
	for _, it := range items {
		if it.MIME != "" {
			found = append(found, session.Attachment{Type: it.MIME, Size: int(cmp.Or(it.Data, it.URI))})
		}
	}
	return found
}

// info returns what version 1 says of such a message. The output never has the
// reasoning in it.
func (e *entry) info() info {
	used := e.Tokens
	used.Output, used.Reasoning = used.Output+used.Reasoning, 0
	return info{ID: e.ID, Role: e.Type, Time: e.Time, Model: e.Model.ID, Cost: e.Cost, Tokens: used}
}

func (a *assembly) addEntry(e *entry) {
	switch e.Type {
	case "user":
		prompt := session.Event{Kind: session.Human, Text: strings.TrimSpace(e.Text), Attachments: attachmentsOf(e.Files)}
		if a.ParentID != "" {
			prompt.Kind, prompt.Purpose = session.Injected, session.Task
		}
		a.Add(prompt)
	case "assistant":
		a.addBlocks(e)
	case "synthetic", "system", "skill":
		a.Add(session.Event{Kind: session.Injected, Text: e.Text})
	case "shell": // the person's own command
		a.Add(session.Event{Kind: session.Injected, Text: "$ " + e.Command + "\n" + e.Output.Text})
	case "compaction":
		if e.Status == "completed" {
			a.Add(session.Event{Kind: session.Compaction})
			a.Add(session.Event{Kind: session.Injected, Purpose: session.Summary, Text: e.Summary})
		}
	case "idle": // it repeats how the last answer ended, if one had begun
		if e.Outcome == "interrupted" && !a.endsWith(session.Interrupt) {
			a.Add(session.Event{Kind: session.Interrupt})
		} else if e.Outcome == "failed" && !a.endsWith(session.ProviderError) {
			a.Add(session.Event{Kind: session.ProviderError, Text: e.Error.Message})
		}
	case "agent-switched", "model-switched", "location-switched":
	default:
		a.unknown("message/" + e.Type)
	}
}

func (a *assembly) endsWith(kind session.Kind) bool {
	return len(a.Events) > 0 && a.Events[len(a.Events)-1].Kind == kind
}

func (a *assembly) addBlocks(e *entry) {
	first, truncated := len(a.Events), e.Finish == "length"
	var results []session.Event // they follow the calls that were made together
	for i := range e.Content {
		switch b := &e.Content[i]; b.Type {
		case "text":
			if strings.TrimSpace(b.Text) != "" {
				a.Events, results = append(a.Events, results...), nil
				a.Add(session.Event{Kind: session.Assistant, Text: b.Text, Truncated: truncated})
			}
		case "tool":
			a.Add(timeline.Call(b.ID, b.Name, b.State.Input))
			if b.State.Status == "completed" || b.State.Status == "error" {
				results = append(results, b.result(e.ID))
			}
		case "reasoning":
		default:
			a.unknown("part/" + b.Type)
		}
	}
	a.Events = append(a.Events, results...)

	switch {
	case e.Error.Type == "aborted":
		a.Add(session.Event{Kind: session.Interrupt})
	case e.Error.Type != "":
		a.Add(session.Event{Kind: session.ProviderError, Text: e.Error.Message})
	case len(a.Events) == first && (truncated || e.Finish == "stop"):
		a.Add(session.Event{Kind: session.Assistant, Truncated: truncated}) // it has nothing to say
	}
}

func (b *block) result(messageID string) session.Event {
	state := &b.State
	// The calls of one message can end in any order, so a place would be no stable id.
	result := session.Event{
		ID: messageID + "." + b.ID, Kind: session.ToolResult, CallID: b.ID, Time: b.Time.Completed.At, Outcome: session.OK,
		ExitCode: outcome.Code(string(state.Metadata.Exit)), Attachments: attachmentsOf(state.Content),
	}
	texts := []string{state.Error.Message}
	for _, it := range state.Content {
		texts = append(texts, it.Text)
	}
	result.Text = strings.Join(slices.DeleteFunc(texts, func(text string) bool {
		return text == "" || text == "(no output)" || text == "Exited with code "+string(state.Metadata.Exit)
	}), "\n")

	switch {
	case state.Status == "error":
		result.Outcome = state.Error.outcome()
	case bool(state.Metadata.Timeout), result.ExitCode != nil && *result.ExitCode != 0:
		result.Outcome = session.Failed
	case state.Metadata.Status == "running":
		result.Outcome = session.Running
	}
	return result
}

func (p problem) outcome() session.Outcome {
	switch {
	case strings.HasPrefix(p.Message, "The user declined"):
		return session.Rejected
	case p.Type == "permission.rejected": // the message is a person's, unless a rule refused
		if chat.HasAnyPrefix(p.Message, "Permission denied", "This non-interactive run") {
			return session.Failed
		}
		return session.Rejected
	}
	found := outcomeOfError(strings.TrimPrefix(p.Message, "Error: ")) // migrated calls keep their words
	if found == session.Failed && (p.Type == "aborted" || p.Type == "tool.interrupted") {
		return session.Interrupted
	}
	return found
}
