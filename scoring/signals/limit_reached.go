package signals

import (
	"strings"

	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var limitReached = Signal{
	Name: "limit_reached", Title: "Ran into a step or context limit",
	Topic: Ending, Tier: Precise, Blame: Environment, Points: 43,
	About:   "The session ended because the host's step limit, the model's context or its output limit was used up.",
	Example: `The last event is "Prompt is too long".`,
	Advice:  "Split the task, or raise the limit if the work was on course.",
	detect:  detectLimit,
}

func detectLimit(st *story.Story) []Hit {
	const closingEvents, maxNoticeBytes = 4, 600
	turn := st.LastTurn()
	for i := len(st.Events) - 1; i >= max(len(st.Events)-closingEvents, turn.Request+1, st.LastSuccess+1); i-- {
		e := &st.Events[i]
		if e.Kind == session.Compaction {
			break // that made room
		}
		if e.Truncated && i == len(st.Events)-1 {
			hit := newHit(serious, "The last answer was cut short by the output limit.")
			hit.cite(e, prose.Tail(e.Text[strings.LastIndexByte(strings.TrimSpace(e.Text), '\n')+1:], maxQuoteBytes))
			return one(hit)
		}
		// Some hosts put their notice into the agent's mouth, as its whole answer.
		isNotice := e.Kind == session.ProviderError || e.Kind == session.Injected && e.Purpose == "" && len(e.Text) < maxNoticeBytes ||
			e.Kind == session.Assistant && len(e.Text) < maxQuoteBytes && len(turn.Calls) > 0 && limitStops.In(prose.Parse(e.Text)) != nil
		if !isNotice {
			continue
		}
		if notice := limits.In(prose.Parse(prose.Head(e.Text, maxNoticeBytes))); notice != nil {
			hit := newHit(serious, "Stopped at a step or context limit.")
			hit.cite(e, notice.Text)
			return one(hit)
		}
	}
	return nil
}

var limits = prose.NewPhrases(`
	reached|exceeded|exceeds|hit _ max|maximum _ iteration*|step*|turn*|tool|context|token*; max|maximum _ iterations|steps|turns|calls _ reached|exceeded; max_turns|error_max_turns|max_iterations
	step|turn|iteration|recursion|context|cost|token limit _ reached|exceeded; reached|exceeded|hit _ step|turn|iteration|recursion|context|cost limit; stopped due to _ limit|iterations
	prompt|input|conversation _ too long; context_length_exceeded; maximum context length; exceed* _ context window|length; out of _ context|steps|turns; need more steps`)

var limitStops = prose.NewPhrases(`^ agent stopped; ^ stopped|stopping|reached|max|maximum|error; i|ive _ reached|hit|ran|run; ^ need more steps`)
