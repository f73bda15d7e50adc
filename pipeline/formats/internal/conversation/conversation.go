// Package conversation reads what model APIs are sent and answer: OpenAI's chat
// messages, its Responses items and Anthropic's Messages.
//
// They have one reader because logs mix them, and because a log that opens with
// a plain question could be any of the three.
//
// A record is a message, a conversation, a request with its response, or a list
// of those. The messages that stand on lines of their own are one session,
// unless they name several.
package conversation

import (
	"cmp"
	"slices"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// The dialects. Each names the sessions that name no agent.
const (
	OpenAI    = "openai"
	Anthropic = "anthropic"
	Responses = "openai-responses"
)

// Format returns the format of the logs in which isOwn accepts a message, a
// request or a response.
func Format(dialect string, isOwn func(logfile.Shape) bool) logfile.Format {
	return logfile.Format{
		Name:      dialect,
		Recognise: func(record logfile.Shape) bool { return holds(record, isOwn) },
		Read:      func(log *logfile.Log) error { return (&reader{log: log, dialect: dialect}).read() },
	}
}

// holds looks past a list's first element, which can be a note of the writer's own.
func holds(shape logfile.Shape, isOwn func(logfile.Shape) bool) bool {
	if shape.IsList() {
		return slices.ContainsFunc(shape.Leading(), func(element logfile.Shape) bool { return holds(element, isOwn) })
	}
	isList := func(key string) bool { return shape.Field(key).IsList() && holds(shape.Field(key), isOwn) }
	isPart := func(key string) bool {
		return shape.Has(key) && (holds(shape.Field(key), isOwn) || holds(shape.Field(key).Field("body"), isOwn))
	}
	return isOwn(shape) || isList("messages") || isList("items") || shape.Has("request") && (isPart("request") || isPart("response"))
}

type reader struct {
	log     *logfile.Log
	dialect string
	threads threads
	// waiting is the last conversation, which is a request if a response follows.
	waiting *draft
}

// A draft is a session that is being read.
type draft struct {
	*timeline.Builder

	unknown func(typeName string)
	// dialect is that of the first tool call, which tells more than the log's start.
	dialect string
	model   string // as the log states it for the whole conversation
	// follows is the id of the response that this request goes on from.
	follows string
}

func (r *reader) begin() *draft { return &draft{Builder: timeline.New(""), unknown: r.log.Unknown} }

func (r *reader) emit(d *draft) error {
	if d == nil {
		return nil
	}
	d.Agent, d.Model = cmp.Or(d.Agent, d.dialect, r.dialect), cmp.Or(d.model, d.Model)
	return r.log.Emit(d.Finish())
}

func (r *reader) read() error {
	var lines loose
	for rec := range logfile.Rows[record](r.log) {
		list := &lines
		if rec.isList {
			list = new(loose)
		}
		for i := range rec.entries {
			if err := r.add(&rec.entries[i], list); err != nil {
				return err
			}
		}
		if rec.isList && list.current != nil {
			if err := cmp.Or(r.release(), r.emitAll(list.drafts)); err != nil {
				return err
			}
		}
	}
	if err := cmp.Or(r.release(), r.log.Err()); err != nil {
		return err
	}
	for _, t := range r.threads.open {
		if err := r.emit(t.draft); err != nil {
			return err
		}
	}
	return r.emitAll(lines.drafts)
}

func (r *reader) emitAll(drafts []*draft) error {
	for _, d := range drafts {
		if err := r.emit(d); err != nil {
			return err
		}
	}
	return nil
}

// add takes an entry. list has the messages that stand beside it.
func (r *reader) add(e *entry, list *loose) error {
	if r.waiting != nil && e.isResponse() {
		request := r.waiting
		r.waiting = nil
		return r.exchange(request, &e.body)
	}
	if e.Request != nil && (e.Request.unwrapped().isRequest() || e.Request.unwrapped().Input.Kind() == '"') {
		request := r.conversation(e.Request.unwrapped())
		e.describe(request)
		request.Started = cmp.Or(request.Started, e.Request.time())
		return cmp.Or(r.release(), r.exchange(request, e.Response.unwrapped()))
	}
	if !e.isRequest() {
		if e.Object == "response" && list.isEmpty() {
			return r.exchange(r.conversation(&e.body), &e.body)
		}
		list.draftOf(e.sessionID(), r.begin).addReply(&e.body)
		return nil
	}

	if err := r.release(); err != nil {
		return err
	}
	switch request := r.conversation(&e.body); {
	case e.Response.unwrapped().isResponse():
		return r.exchange(request, e.Response.unwrapped())
	case e.hasOutput():
		return r.exchange(request, &e.body)
	default:
		request.Tokens = cmp.Or(e.Usage.Tokens(), request.Tokens)
		r.waiting = request
		return nil
	}
}

// release deals with the conversation that no response has followed.
func (r *reader) release() error {
	d := r.waiting
	r.waiting = nil
	if d != nil && d.isBareRequest() {
		return r.exchange(d, &body{})
	}
	return r.emit(d)
}

// isBareRequest tells a request, which a later one can go on from, from the
// record of a whole conversation.
func (d *draft) isBareRequest() bool {
	return d.model != "" && d.ID == "" && d.Tokens == session.Tokens{} && len(d.Events) > 0 && !isAnswer(d.Events[len(d.Events)-1])
}

func (r *reader) exchange(request *draft, response *body) error {
	return r.emit(r.threads.add(request, response))
}

func (r *reader) conversation(b *body) *draft {
	d := r.begin()
	b.describe(d)
	if system := cmp.Or(b.System.Text(), string(b.Instructions)); system != "" {
		d.Add(session.Event{Kind: session.Injected, Purpose: session.SystemPrompt, Text: system})
	}
	history := b.history()
	for i := range history {
		d.add(&history[i])
	}
	return d
}
