package otlp

import (
	"cmp"
	"slices"
	"sort"

	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// A clue is one way to find the call that a tool's span carried out.
type clue struct {
	callID, tool string
	check        uint16
	exact        bool
}

// cluesOf goes from the surest to the weakest.
func cluesOf(call *item) []clue {
	clues := []clue{{tool: call.Tool, check: call.check, exact: true}, {tool: call.Tool}}
	if call.callID != "" {
		clues = slices.Insert(clues, 0, clue{callID: call.callID, exact: true})
	}
	return clues
}

// addTools brings in what only the tools' spans know: that a call failed, and
// the calls and results that no model was sent.
func (t *transcript) addTools(spans []*placed) {
	results := t.results()
	open := openCalls{lines: t.lines, byClue: map[clue][]int{}, taken: map[int]bool{}}
	for i, l := range t.lines {
		if l.Kind == session.ToolCall {
			for _, c := range cluesOf(l.item) {
				open.byClue[c] = append(open.byClue[c], i)
			}
		}
	}

	var unsent []line
	for _, p := range spans {
		if p.Kind != toolSpan {
			continue
		}
		call, by, found := open.take(p)
		result, answered := results[call]
		switch {
		case !found:
			unsent = append(unsent, line{item: p.input[0], at: p.Start}, line{item: p.output[0], at: p.Start})
		case !answered:
			it := *p.output[0]
			it.callID = t.lines[call].callID
			unsent = append(unsent, line{item: &it, at: max(p.End, t.lines[call].at), failed: p.Failed})
		default:
			t.lines[result].failed = p.Failed
			if by.exact && t.lines[result].asked >= p.Start {
				p.adopt(t.lines[call].item, t.lines[result].item, by)
			}
		}
	}
	t.lines = append(t.lines, unsent...)
	slices.SortStableFunc(t.lines, func(a, b line) int { return cmp.Compare(a.at, b.at) })
}

// adopt swaps the span's texts for the history's, which were redacted with
// more context. Nothing needs its own any more, so they aren't kept.
func (p *placed) adopt(call, result *item, by clue) {
	if p.output = []*item{result}; by.callID != "" {
		p.input = []*item{call}
	}
}

// results returns the line of each call's result.
func (t *transcript) results() map[int]int {
	b := timeline.New(name)
	t.addTo(b)
	b.Finish()
	calls, results := map[string]int{}, map[int]int{}
	for i := range b.Events {
		if e := &b.Events[i]; e.Kind == session.ToolCall {
			calls[e.CallID] = i
		} else if call, known := calls[e.CallID]; known && e.Kind == session.ToolResult {
			results[call] = i
		}
	}
	return results
}

// openCalls are the calls that no tool's span has taken yet.
type openCalls struct {
	lines  []line
	byClue map[clue][]int
	taken  map[int]bool
}

// take must be given the spans in order. Of the calls that fit, it prefers
// those that the model made last before the tool ran.
func (o *openCalls) take(tool *placed) (call int, by clue, found bool) {
	for _, c := range cluesOf(tool.input[0]) {
		calls := o.byClue[c]
		from := func(at int64) int {
			return sort.Search(len(calls), func(i int) bool { return o.lines[calls[i]].asked >= at })
		}
		if later := from(tool.Start + 1); later > 0 {
			calls = calls[from(o.lines[calls[later-1]].asked):]
		}
		for len(calls) > 0 && o.taken[calls[0]] {
			calls = calls[1:]
		}
		if o.byClue[c] = calls; len(calls) > 0 {
			o.taken[calls[0]] = true
			return calls[0], c, true
		}
	}
	return 0, clue{}, false
}
