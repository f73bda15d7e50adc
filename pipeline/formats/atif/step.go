package atif

import (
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

		Calls map[string]struct {
			Codex codexMetadata `json:"metadata"`
		} `json:"tool_call_details"`
		IsSidechain bool         `json:"is_sidechain"`
		StopReason  logfile.Text `json:"stop_reason"`
		PiType      logfile.Text `json:"pi_event_type"`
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

type metrics struct {
	Prompt     int64    `json:"prompt_tokens"` // with the cached ones
	Completion int64    `json:"completion_tokens"`
	Cached     int64    `json:"cached_tokens"`
	CostUSD    *float64 `json:"cost_usd"`
	Extra      struct {
		CacheCreation int64 `json:"cache_creation_input_tokens"`
		CacheWrite    int64 `json:"cache_write_tokens"`
	} `json:"extra"`
}

func (m metrics) tokens() session.Tokens {
	t := session.Tokens{
		Input: max(m.Prompt-m.Cached, 0), Output: m.Completion, CacheRead: m.Cached, CacheWrite: max(m.Extra.CacheCreation, m.Extra.CacheWrite, 0),
	}
	if t.CacheWrite <= t.Input { // some writers leave them out of the prompt
		t.Input -= t.CacheWrite
	}
	return t
}

// A run is a session that is being read.
type run struct {
	*timeline.Builder

	unknown          func(typeName string)
	asked, hasCopies bool
	calls            map[string]session.Event // by id
	processes        map[string]string        // the call that started each running process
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
	prompt := session.Event{Kind: session.Injected, Text: promptOf(s), Attachments: s.Message.Attachments()}
	if notice, ok := r.agentsNotice(prompt.Text); ok {
		r.Add(notice)
		return
	}
	switch {
	case r.ParentID != "":
		prompt.Purpose = session.Task
	case r.asked && r.Events[len(r.Events)-1].Kind == session.Compaction:
		prompt.Purpose = session.Summary
	case s.Extra.IsSidechain, r.asked && r.isTerminus(): // Terminus takes one task, and no replies
	default:
		prompt.Kind = session.Human
	}
	r.Add(prompt)
	r.asked = true
}

func (r *run) addAnswer(s *step) {
	answer := session.Event{Kind: session.Assistant, Text: s.Message.Text(), Attachments: s.Message.Attachments()}
	reason := s.Extra.StopReason
	answer.Truncated = reason == "length" || reason == "max_tokens"
	switch {
	case s.Extra.PiType == "compaction":
		r.Add(session.Event{Kind: session.Compaction})
		fallthrough
	case s.Extra.PiType == "branch_summary":
		r.Add(session.Event{Kind: session.Injected, Purpose: session.Summary, Text: answer.Text})
	case isFiller(answer.Text, s.Calls):
	case strings.TrimSpace(answer.Text) != "", len(s.Calls)+len(s.Observed.Results) == 0 && reason != "aborted" && reason != "error":
		r.Add(answer)
	}
	for _, c := range s.Calls {
		r.addCall(timeline.Call(string(c.ID), c.Tool, c.Arguments))
	}
	switch reason {
	case "aborted":
		r.Add(session.Event{Kind: session.Interrupt})
	case "error":
		r.Add(session.Event{Kind: session.ProviderError})
	}
	if s.IsCopy {
		return
	}
	r.AnsweredBy(s.Model)
	r.Tokens = r.Tokens.Plus(s.Metrics.tokens())
	r.AddCost(s.Metrics.CostUSD)
}

func (r *run) addCall(call session.Event) {
	for _, arg := range call.Args {
		if arg.Name == "session_id" {
			call.Resumes = r.processes[arg.Value]
		}
	}
	r.calls[call.CallID] = call
	r.Add(call)
}
