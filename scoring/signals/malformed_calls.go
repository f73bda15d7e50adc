package signals

import (
	"fmt"
	"slices"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var malformedCalls = Signal{
	Name: "malformed_calls", Title: "Made malformed calls",
	Topic: Tools, Tier: Precise, Blame: Agent, Points: 43,
	About:   "The agent called tools that don't exist, sent arguments that don't fit, or wrote actions that its host couldn't read.",
	Example: `Four calls come back with "Unknown tool: str_replace".`,
	Advice:  "Check the tools' names and schemas in the prompt, or use a model that is better at calling tools.",
	detect:  detectMalformedCalls,
}

const minMalformed = 3

func detectMalformedCalls(st *story.Story) []Hit {
	calls := slices.DeleteFunc(slices.Clone(st.Calls), func(call *story.Call) bool { return !call.Malformed })
	var hit Hit
	if len(calls) > 0 {
		hit.citeFailures(calls...)
	}
	n := len(calls)
	// A host that reads actions from text complains in a notice of its own.
	for _, reply := range st.Replies {
		if next := reply.Index + 1; next < len(st.Events) && st.Events[next].Kind == session.Injected && st.Events[next].Purpose == "" {
			if complaint := formatComplaints.In(prose.Parse(prose.Head(st.Events[next].Text, 300))); complaint != nil {
				hit.cite(&st.Events[next], complaint.Text)
				n++
			}
		}
	}
	if n == 0 {
		return nil
	}
	hit.Summary, hit.Strength = fmt.Sprintf("Made %s that the host couldn't carry out as written.", count(n, "call")), slight*saturating(float64(n), 6)
	if attempts(calls) >= minMalformed {
		hit.Strength = aftermath(st, calls[len(calls)-1])
	}
	return one(hit)
}

var formatComplaints = prose.NewPhrases(`
	malformed|unparseable; invalid|wrong|incorrect format|json|action|tool; format|formatting|parse|parsing error*; not _ parse|parsed|formatted; failed|unable to parse
	exactly one action|command|tool|code; format your; no action|command|tool _ found`)
