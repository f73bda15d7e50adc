package atif

import (
	"cmp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

type step struct {
	Source    string             `json:"source"`
	Timestamp logfile.Time       `json:"timestamp"`
	Model     string             `json:"model_name"`
	Message   chat.Content       `json:"message"`
	Calls     logfile.List[call] `json:"tool_calls"`
	Observed  struct {
		Results logfile.List[result] `json:"results"`
	} `json:"observation"`
	Metrics metrics `json:"metrics"`
	IsCopy  bool    `json:"is_copied_context"`
	Extra   struct {
		verdict

		IsSidechain bool `json:"is_sidechain"`
		Context     struct {
			Type string `json:"type"`
		} `json:"context_management"`
	} `json:"extra"`
}

type call struct {
	ID        logfile.Text   `json:"tool_call_id"`
	Tool      string         `json:"function_name"`
	Arguments jsontext.Value `json:"arguments"`
}

type result struct {
	CallID  logfile.Text `json:"source_call_id"`
	Content chat.Content `json:"content"`
	Extra   verdict      `json:"extra"`
}

// A verdict has what some writers add: the format has no mark for a failure.
type verdict struct {
	IsError       *bool `json:"is_error"`
	ResultIsError *bool `json:"tool_result_is_error"`
	ExitCode      *int  `json:"exit_code"`
}

type metrics struct {
	Prompt     int64    `json:"prompt_tokens"` // with the cached ones
	Completion int64    `json:"completion_tokens"`
	Cached     int64    `json:"cached_tokens"`
	CostUSD    *float64 `json:"cost_usd"`
}

func (m metrics) tokens() session.Tokens {
	return session.Tokens{Input: max(m.Prompt-m.Cached, 0), Output: m.Completion, CacheRead: m.Cached}
}

// A run is a session that is being read.
type run struct {
	*timeline.Builder

	unknown          func(typeName string)
	asked, hasCopies bool
}

func (r *run) add(s *step) {
	first := len(r.Events)
	switch strings.ToLower(s.Source) {
	case "system":
		r.addSystem(s)
	case "user":
		r.addPrompt(s)
	case "agent":
		r.addAnswer(s)
	default:
		r.unknown(s.Source)
		return
	}
	r.addResults(s)
	r.hasCopies = r.hasCopies || s.IsCopy
	for i := first; i < len(r.Events); i++ {
		r.Events[i].Time, r.Events[i].Inherited = s.Timestamp.At, s.IsCopy
	}
}

func (r *run) addSystem(s *step) {
	text := s.Message.Text()
	if s.Extra.Context.Type == "compaction" || strings.HasPrefix(text, "Performed context summarization") {
		r.Add(session.Event{Kind: session.Compaction, Text: text})
	} else if text != "" {
		r.AddSystem(text)
	}
}

// addPrompt tells a person from a harness, which writes user steps too.
func (r *run) addPrompt(s *step) {
	prompt := session.Event{Kind: session.Injected, Text: s.Message.Text(), Attachments: s.Message.Attachments()}
	switch {
	case r.ParentID != "":
		prompt.Purpose = session.Task
	case r.asked && r.Events[len(r.Events)-1].Kind == session.Compaction:
		prompt.Purpose = session.Summary
	case s.Extra.IsSidechain, r.asked && strings.HasPrefix(r.Agent, "terminus"): // Terminus takes one task, and no replies
	default:
		prompt.Kind = session.Human
	}
	r.Add(prompt)
	r.asked = true
}

func (r *run) addAnswer(s *step) {
	if text := s.Message.Text(); strings.TrimSpace(text) != "" || len(s.Calls)+len(s.Observed.Results) == 0 {
		r.Add(session.Event{Kind: session.Assistant, Text: text, Attachments: s.Message.Attachments()})
	}
	for _, c := range s.Calls {
		r.Add(timeline.Call(string(c.ID), c.Tool, c.Arguments))
	}
	if s.IsCopy {
		return
	}
	r.AnsweredBy(s.Model)
	r.Tokens = r.Tokens.Plus(s.Metrics.tokens())
	r.AddCost(s.Metrics.CostUSD)
}

func (r *run) addResults(s *step) {
	results := s.Observed.Results
	if len(results) == 1 && strings.HasPrefix(r.Agent, "terminus") {
		if parts := splitScreen(s.Calls, results[0].Content.Text()); parts != nil {
			results = parts
		}
	}
	for i, found := range results {
		// Where a batch of calls is answered once, that is the last call's result.
		if place := len(s.Calls) - len(results) + i; found.CallID == "" && place >= 0 {
			found.CallID = s.Calls[place].ID
		}
		if len(results) == 1 {
			found.Extra = cmp.Or(found.Extra, s.Extra.verdict)
		}
		if found.CallID != "" || len(s.Calls) > 0 {
			r.Add(found.event())
		} else if text := found.Content.Text(); text != "" { // the command was in the message, or there was none
			r.Add(session.Event{Kind: session.Injected, Text: text})
		}
	}
}

func (found *result) event() session.Event {
	failed := cmp.Or(found.Extra.IsError, found.Extra.ResultIsError)
	e := chat.Result(string(found.CallID), found.Content, failed)
	if code := found.Extra.ExitCode; code != nil {
		if e.ExitCode, e.Outcome = code, session.OK; *code != 0 || failed != nil && *failed {
			e.Outcome = session.Failed
		}
	}
	return e
}
