package replay

import (
	"context"
	"slices"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/deep"
	"github.com/vitals/vitals/scoring/judge"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// A Live replay has a model give the recording's replies anew.
type Live struct {
	// OnSend is called before each request leaves, with the step whose place the reply takes.
	OnSend func(step int, r *judge.Request)

	plan     *Plan
	endpoint judge.Endpoint
	model    model
	// recording can have one round more than the plan's, for a reply that never came.
	*recording
	// first and last are the rounds to replay, and limit is the last step.
	first, last, limit int
}

type model interface {
	Reply(ctx context.Context, history, recording *redact.Session, onSend func(*judge.Request)) ([]session.Event, judge.Usage, error)
}

// Live checks that there is something to ask and someone to ask it of. It sends nothing.
// Without a first step, the replay starts at the first edit: up to there the recording holds.
func (p *Plan) Live() (*Live, error) {
	from := p.from
	if from < 0 {
		from = p.firstEdit()
	}
	l := &Live{OnSend: func(int, *judge.Request) {}, plan: p, recording: p.recording, first: p.roundAt(max(from, p.firstOwn()))}
	if p.stop < 0 && p.awaitsReply(l.first) {
		longer := *p.recording
		longer.rounds, longer.closing = append(slices.Clip(p.rounds), round{inputs: p.closing, first: len(p.events), last: len(p.events) - 1}), nil
		l.recording = &longer
	}
	l.last = len(l.rounds) - 1
	for p.stop >= 0 && l.last >= 0 && l.rounds[l.last].first > p.stop {
		l.last--
	}
	if l.first > l.last {
		return nil, usagef("the model has no reply to give from step %d to step %d; start earlier or stop later", max(from, 0)+1, p.lastStep()+1)
	}
	l.limit = max(p.lastStep(), l.rounds[l.last].last)

	seen := inContext(l.opening())
	for _, edit := range p.edits {
		if edit.Step <= l.rounds[l.first].first && !slices.ContainsFunc(seen, func(e session.Event) bool { return e.ID == edit.EventID }) {
			return nil, usagef("--edit: a compaction takes step %d out of the context before the replay starts; give an earlier --from", edit.Step)
		}
	}
	var err error
	if l.endpoint, err = p.settings.ReplayEndpoint(p.edited.Content().Model); err != nil {
		return nil, UsageError{err}
	}
	return l, nil
}

// awaitsReply reports whether the model is owed a turn after the recording's
// end. A log that ends on a result may have ended by a call that says "done",
// so it takes more: a failed request, a person's words, an edit, or nothing else to ask.
func (p *Plan) awaitsReply(firstRound int) bool {
	end, isAnswered := 0, false
	if len(p.rounds) > 0 {
		last := p.rounds[len(p.rounds)-1]
		end, isAnswered = last.last+1, len(last.calls) == 0
	}
	if isAnswered && !p.any(p.closing, (*session.Event).IsRequest) || end == len(p.events) {
		return false
	}
	for i := end; i < len(p.events); i++ {
		if kind := p.events[i].Kind; kind == session.ProviderError || kind == session.Human || p.isEdited(i) {
			return true
		}
	}
	return firstRound == len(p.rounds)
}

// opening returns all that precedes the first new reply, with the results of its calls.
func (l *Live) opening() []session.Event {
	start := l.rounds[l.first].first
	events := slices.Concat(l.plan.preface, l.events[:start])
	for i := start; i <= l.limit; i++ {
		if call, isPaired := l.pair[i]; isPaired && call < start {
			events = append(events, l.events[i])
		}
	}
	return events
}

// Model names the model that is asked.
func (l *Live) Model() string { return l.endpoint.Model }

// Estimate returns the calls and the prompts' tokens of one run that keeps to the recording.
func (l *Live) Estimate() (calls, tokens int) {
	const bytesPerToken = 3 // on the high side, as the budget counts
	size, next, preface := 0, l.first, 0
	for i := range l.plan.preface {
		preface += len(l.plan.preface[i].Text)
	}
	for i := 0; next <= l.last; i++ {
		if i == l.rounds[next].first {
			tokens, next = tokens+(preface+size)/bytesPerToken, next+1
		}
		if i < len(l.events) {
			if isCompaction(&l.events[i]) {
				size = 0
			}
			size += len(l.events[i].Arguments()) // of any other event, its text
		}
	}
	return l.last - l.first + 1, tokens
}

// Check returns an error unless there is consent.
func (l *Live) Check() error { return deep.CheckReplay(l.plan.settings) }

// Connect readies the model, whose calls are booked in the store.
func (l *Live) Connect(ctx context.Context, s *store.Store) (disconnect func(), err error) {
	m, err := deep.NewModel(ctx, s, l.plan.settings, l.endpoint)
	if err != nil {
		return nil, err
	}
	l.model = m
	return m.Close, nil
}
