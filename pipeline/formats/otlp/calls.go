package otlp

import (
	"slices"

	"github.com/vitals/vitals/scoring/session"
)

// recorded says what a span has, or any of several.
type recorded struct{ call, text, tokens bool }

func (r recorded) or(other recorded) recorded {
	return recorded{r.call || other.call, r.text || other.text, r.tokens || other.tokens}
}

func (p *placed) recorded() recorded {
	return recorded{p.Kind == modelSpan, len(p.input) > 0, p.Tokens != session.Tokens{}}
}

// modelCalls returns the spans that tell the conversation, and those whose
// tokens count. A framework and the client below it can both record one call,
// and then the inner span is the better witness. An agent's span stands in
// where its trace has nothing better.
func modelCalls(spans []*placed) (telling, billed []*placed) {
	inside, inTrace := map[*placed]recorded{}, map[traceID]recorded{}
	for _, p := range spans {
		if p.Kind != modelSpan {
			continue
		}
		own := p.recorded()
		inTrace[p.Trace] = inTrace[p.Trace].or(own)
		for above := p.parent; above != nil && inside[above].or(own) != inside[above]; above = above.parent {
			inside[above] = inside[above].or(own)
		}
	}

	var last *placed
	toldUntil, billedUntil := map[traceID]int64{}, map[traceID]int64{}
	for _, p := range spans {
		own := p.recorded()
		switch {
		case p.Kind == agentSpan:
			if own.text && !inTrace[p.Trace].text && p.End > toldUntil[p.Trace] {
				telling, toldUntil[p.Trace] = append(telling, p), p.End
			}
			if own.tokens && !inTrace[p.Trace].tokens && p.End > billedUntil[p.Trace] {
				billed, billedUntil[p.Trace] = append(billed, p), p.End
			}
		case p.Kind == modelSpan:
			if own.tokens && !inside[p].tokens && !p.repeats(billed) {
				billed = append(billed, p)
			}
			// A failure needs no text, unless a span around it has got past it.
			isLoneFailure := p.Failed && !inside[p].call && (last == nil || last.End < p.End)
			if !inside[p].text && (own.text || isLoneFailure) && !p.repeats(telling) {
				telling, last = append(telling, p), p
			}
		}
	}
	return telling, billed
}

// repeats reports whether p is the last of these calls, recorded a second time
// by an instrumentation that knew nothing of the first.
func (p *placed) repeats(calls []*placed) bool {
	if len(calls) == 0 || len(p.input) == 0 {
		return false
	}
	last := calls[len(calls)-1]
	same := func(a, b *item) bool { return a.identity() == b.identity() }
	return p.Start < last.End && slices.EqualFunc(p.input, last.input, same) && slices.EqualFunc(p.output, last.output, same)
}

// withoutAsides drops the calls that a program makes beside the conversation,
// such as one for a title, whose prompts would count as a person's. An aside
// has no history, is in no history, and opens unlike its trace's conversation.
func withoutAsides(calls []*placed) []*placed {
	opening, sentBack := map[traceID]identity{}, map[identity]bool{}
	for _, p := range calls {
		for _, it := range p.input {
			if it.isModels() {
				opening[p.Trace], sentBack[it.identity()] = p.input[0].identity(), true
			}
		}
	}
	goesOn := func(it *item) bool { return it.Kind == session.ToolResult || sentBack[it.identity()] }
	return slices.DeleteFunc(calls, func(p *placed) bool {
		usual, hasHistory := opening[p.Trace]
		return hasHistory && len(p.input) > 0 && p.input[0].identity() != usual &&
			!slices.ContainsFunc(p.input, goesOn) && !slices.ContainsFunc(p.output, goesOn)
	})
}
