package atif

import (
	"cmp"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

type result struct {
	CallID  logfile.Text `json:"source_call_id"`
	Content chat.Content `json:"content"`
	Extra   verdict      `json:"extra"`
}

// A verdict has what some writers add: the format has no mark for a failure.
type verdict struct {
	IsError       *bool        `json:"is_error"`
	ResultIsError *bool        `json:"tool_result_is_error"`
	Success       *bool        `json:"success"`
	Status        logfile.Text `json:"status"`
	Error         logfile.Text `json:"error"`
	ExitCode      *int         `json:"exit_code"`

	Codex  codexMetadata `json:"tool_metadata"`
	Claude struct {
		Original *chat.Block `json:"raw_tool_result"`
	} `json:"tool_result_metadata"`
}

type codexMetadata struct {
	ExitCode *int `json:"exit_code"`
}

// failed returns nil where the writer doesn't say.
func (v *verdict) failed() *bool {
	switch {
	case v.Status == "error", v.Error != "":
		return new(true)
	case v.Success != nil:
		return new(!*v.Success)
	}
	return cmp.Or(v.IsError, v.ResultIsError)
}

func (r *run) addResults(s *step) {
	results := s.Observed.Results
	if len(results) == 1 && r.isTerminus() {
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
		found.Extra.ExitCode = cmp.Or(found.Extra.ExitCode, found.Extra.Codex.ExitCode, s.Extra.Calls[string(found.CallID)].Codex.ExitCode)
		if found.CallID != "" || len(s.Calls) > 0 {
			r.addResult(&found)
		} else if text := found.Content.Text(); text != "" { // the command was in the message, or there was none
			r.Add(session.Event{Kind: session.Injected, Text: text})
		}
	}
}

func (r *run) addResult(found *result) {
	e := r.agentsResult(found)
	if code := found.Extra.ExitCode; code != nil {
		failed := found.Extra.failed()
		if e.ExitCode, e.Outcome = code, session.OK; *code != 0 || failed != nil && *failed {
			e.Outcome = session.Failed
		}
	}
	r.Add(e)
}
