package trace

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/trace/internal/align"
	"github.com/vitals/vitals/scoring/session"
)

// A pair is two events that stand for each other, by their indexes. One is -1
// where the other has no counterpart.
type pair struct {
	A, B int
	// Same leaves ids, times and the order of arguments aside.
	Same bool
}

// A step is an event with its result, if it is a call and has one.
type step struct {
	event, result         int
	content, resultDigest uint64
}

var noStep = step{event: -1, result: -1}

type stepPair struct{ event, result pair }

func alignSteps(a, b []session.Event) (pairs []stepPair) {
	stepsA, itemsA := stepsOf(a)
	stepsB, itemsB := stepsOf(b)
	add := func(x, y step) {
		pairs = append(pairs, stepPair{pair{x.event, y.event, x.content == y.content}, pair{x.result, y.result, x.resultDigest == y.resultDigest}})
	}
	i, j := 0, 0
	for _, m := range append(align.Matches(itemsA, itemsB), align.Match{A: len(stepsA), B: len(stepsB)}) {
		for ; i < m.A; i++ {
			add(stepsA[i], noStep)
		}
		for ; j < m.B; j++ {
			add(noStep, stepsB[j])
		}
		if i < len(stepsA) {
			add(stepsA[i], stepsB[j])
			i, j = i+1, j+1
		}
	}
	return pairs
}

func stepsOf(events []session.Event) (steps []step, items []align.Item) {
	open := map[string]int{} // the steps of unanswered calls, by call id
	for i := range events {
		e := &events[i]
		texts := textsOf(e)
		content := digest(texts...)
		if at, isOpen := open[e.CallID]; isOpen && e.Kind == session.ToolResult {
			steps[at].result, steps[at].resultDigest = i, content
			delete(open, e.CallID)
			continue
		} else if e.Kind == session.ToolCall {
			open[e.CallID] = len(steps)
		}
		item := align.Item{Class: digest(texts[0]), Content: content, Words: wordsOf(e), Weight: 1}
		if e.IsRequest() { // turns give a session its shape
			item.Weight = 4
		}
		steps, items = append(steps, step{event: i, result: -1, content: content}), append(items, item)
	}
	return steps, items
}

// textsOf returns what an event is, and then all that it says.
func textsOf(e *session.Event) []string {
	texts := []string{string(e.Kind) + " " + string(e.Purpose) + " " + e.Tool, e.Text, string(e.Outcome)}
	if e.ExitCode != nil && *e.ExitCode != 0 { // not every log writes the 0
		texts = append(texts, fmt.Sprint("exit ", *e.ExitCode))
	}
	if e.Truncated || len(e.Attachments) > 0 {
		texts = append(texts, fmt.Sprint(e.Truncated, e.Attachments))
	}
	for _, arg := range slices.SortedFunc(slices.Values(e.Args), func(a, b session.Arg) int { return cmp.Compare(a.Name, b.Name) }) {
		if arg.IsJSON {
			if sorted, err := jsontext.AppendFormat(nil, []byte(arg.Value), jsontext.ReorderRawObjects(true)); err == nil {
				arg.Value = string(sorted)
			}
		}
		texts = append(texts, arg.Name, arg.Value)
	}
	return texts
}

// wordsOf takes only the start of each text: more words would set every bit.
func wordsOf(e *session.Event) (set [2]uint64) {
	const budget = 320 // bytes
	add := func(text string) {
		start := text[:min(len(text), max(budget/max(len(e.Args), 1), 64))]
		for word := range strings.FieldsFuncSeq(start, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
			bit := digest(word) % 127
			set[bit/64] |= 1 << (bit % 64)
		}
	}
	add(e.Text)
	for _, arg := range e.Args {
		add(arg.Value)
	}
	return set
}

// digest takes no seed, so that two runs align alike. Redacted text holds no NUL.
func digest(texts ...string) uint64 {
	sum := fnv.New64a()
	for _, text := range texts {
		_, _ = sum.Write([]byte(text))
		_, _ = sum.Write([]byte{0})
	}
	return sum.Sum64()
}
