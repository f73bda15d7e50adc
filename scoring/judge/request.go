package judge

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vitals/vitals/scoring/internal/own"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/signals"
)

// MinInputTokens is the smallest budget that holds the instructions, a task and an answer.
const MinInputTokens = 1500

const (
	minTextBytes  = 120
	closingEvents = 6
	gapTokens     = 12 // of a note that events were left out
	// The repair request adds the start of the bad answer and one sentence.
	repairTokens = 150
)

// The most bytes of a tool's text, at each step of shortening.
var shorteningSteps = []int{math.MaxInt / 8, 8000, 3000, 1200, 500, 240}

// A Truncation says how much of a session the judge was sent.
type Truncation struct {
	EventsTotal int `json:"events_total"`
	EventsSent  int `json:"events_sent"`
	// EventsShortened counts the sent events that lost part of their text.
	EventsShortened int `json:"events_shortened"`
}

// A Request is a transcript that fits a budget.
type Request struct {
	// Tokens estimates the size of the prompt, on the high side.
	Tokens int
	// Bytes is the size of the prompt: the instructions, the schema and the transcript.
	Bytes int
	// Redactions counts the secrets that were taken out of what is sent.
	Redactions int
	// Truncation is nil where the whole transcript is sent.
	Truncation *Truncation

	source  *source
	message string
	blocks  []*block
}

// A source is a session with what bounding needs to know of it.
type source struct {
	events []session.Event
	callOf []int // by event: the index of a result's call, or -1
	// evidence has the quote of each event behind a finding.
	evidence   map[string]string
	task, last int // the first request and the last answer, or -1
}

// NewRequest fits a session into so many tokens. It shortens long tool output
// first. If that is not enough it drops events, and keeps the task, the ending,
// the evidence and the person's turns the longest.
func NewRequest(s *redact.Session, evidence []signals.Evidence, tokens int) *Request {
	events := own.Without(s.Content()).Events
	src := &source{events: events, callOf: make([]int, len(events)), evidence: map[string]string{}, task: -1, last: -1}
	for _, e := range evidence {
		src.evidence[e.EventID] = e.Quote
	}
	calls := map[string]int{}
	for i := range events {
		switch e := &events[i]; {
		case e.Kind == session.ToolCall:
			calls[e.CallID] = i + 1
		case e.Kind == session.Assistant && strings.TrimSpace(e.Text) != "":
			src.last = i
		case e.IsRequest() && src.task < 0 && !e.Inherited:
			src.task = i
		}
		if src.callOf[i] = -1; events[i].Kind == session.ToolResult {
			src.callOf[i] = calls[events[i].CallID] - 1
		}
	}
	return src.fit(max(tokens, MinInputTokens))
}

var overheadTokens = estimateTokens(instructions+string(answerSchema)+userMessage("", &Truncation{1e6, 1e6, 1e6})) + repairTokens

// halved returns the request with half its transcript, or nil if it can't shrink.
func (r *Request) halved() *Request {
	transcript := r.Tokens + repairTokens - overheadTokens
	if smaller := r.source.fit(max(overheadTokens+transcript/2, MinInputTokens)); smaller.Tokens < r.Tokens {
		return smaller
	}
	return nil
}

func (src *source) fit(tokens int) *Request {
	room := tokens - overheadTokens
	var blocks []*block
	for _, limit := range shorteningSteps {
		if blocks = src.allEvents(limit, room); blocks != nil {
			break
		}
	}
	if blocks == nil {
		blocks = src.chosenEvents(room)
	}
	return src.assemble(blocks)
}

// allEvents returns nil if they don't fit.
func (src *source) allEvents(limit, room int) []*block {
	blocks := make([]*block, len(src.events))
	for i := range src.events {
		blocks[i] = src.block(i, src.limitOf(i, limit, room))
		if room -= estimateTokens(blocks[i].String()); room < 0 {
			return nil
		}
	}
	return blocks
}

// limitOf gives talk more room than tool output, and the task and the last answer the most.
func (src *source) limitOf(i, limit, room int) int {
	switch e := &src.events[i]; {
	case i == src.task || i == src.last || e.Purpose == session.SystemPrompt:
		return min(max(4*limit, room/2), 4*room)
	case e.Kind == session.Human || e.Kind == session.Assistant || e.Purpose != "":
		return min(4*limit, 4*room)
	}
	return min(limit, 4*room) // more could never fit
}

func (src *source) block(i, limit int) *block {
	return newBlock(src.events, i, src.callOf[i], limit, src.evidence[src.events[i].ID])
}

// chosenEvents takes events by their importance for as long as they fit.
func (src *source) chosenEvents(room int) []*block {
	blocks := make([]*block, len(src.events))
	whole, left := room, room-gapTokens
	limit := shorteningSteps[len(shorteningSteps)-1]
	for _, i := range src.byImportance() {
		if i < 0 || blocks[i] != nil {
			continue
		}
		// No one event may crowd out the rest.
		for size := src.limitOf(i, limit, whole); ; size /= 2 {
			b := src.block(i, size)
			cost := estimateTokens(b.String())
			if (i == 0 || blocks[i-1] == nil) && (i == len(blocks)-1 || blocks[i+1] == nil) {
				cost += gapTokens // it splits a gap in two
			}
			if cost <= left && (cost <= whole/4 || size < 2*minTextBytes) {
				blocks[i], left = b, left-cost
			}
			if blocks[i] != nil || size < 2*minTextBytes {
				break
			}
		}
		if left < gapTokens {
			break
		}
	}
	return blocks
}

func (src *source) byImportance() []int {
	var ending, evidence, requests, rules, answers, rest []int
	for i := len(src.events) - 1; i >= 0; i-- { // the later, the more it says of the outcome
		e := &src.events[i]
		_, isEvidence := src.evidence[e.ID]
		switch {
		case e.Inherited:
			rest = append(rest, i)
		case isEvidence:
			evidence = append(evidence, i, src.callOf[i])
		case i >= len(src.events)-closingEvents:
			ending = append(ending, i)
		case e.IsRequest() || e.Kind == session.Interrupt || e.Outcome == session.Rejected:
			requests = append(requests, i)
		case e.Purpose == session.SystemPrompt:
			rules = append(rules, i)
		case e.Kind == session.Assistant && src.events[i+1].IsRequest():
			answers = append(answers, i)
		default:
			rest = append(rest, i)
		}
	}
	return slices.Concat([]int{src.task, src.last}, evidence, ending, requests, rules, answers, rest)
}

func (src *source) assemble(blocks []*block) *Request {
	r := &Request{source: src}
	t := Truncation{EventsTotal: len(blocks)}
	var transcript strings.Builder
	gap := 0
	endGap := func() {
		if gap > 0 {
			fmt.Fprintf(&transcript, "[... %d events omitted ...]\n", gap)
		}
		gap = 0
	}
	for _, b := range blocks {
		if b == nil {
			gap++
			continue
		}
		endGap()
		transcript.WriteString(b.String())
		if r.blocks = append(r.blocks, b); b.shortened {
			t.EventsShortened++
		}
	}
	endGap()

	if t.EventsSent = len(r.blocks); t.EventsSent < t.EventsTotal || t.EventsShortened > 0 {
		r.Truncation = &t
	}
	r.message = userMessage(transcript.String(), r.Truncation)
	r.Bytes = len(instructions) + len(answerSchema) + len(r.message)
	r.Tokens, r.Redactions = estimateTokens(instructions+string(answerSchema)+r.message), redact.Count(r.message)
	return r
}
