// Package openai reads OpenAI chat messages, which is how a home-made agent
// gets in.
//
// A record is a list of messages, an object with "messages", or a list of
// either. A file with one message a line is one session.
package openai

import (
	"cmp"
	"slices"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

const name = "openai"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read}

// recognise looks past the first element, which can be a note of the writer's own.
func recognise(record logfile.Shape) bool {
	return isEntry(record) || slices.ContainsFunc(record.Leading(), isEntry)
}

func isEntry(shape logfile.Shape) bool {
	return isMessage(shape) || hasMessage(shape) || hasMessage(shape.Field("messages"))
}

func hasMessage(list logfile.Shape) bool {
	return slices.ContainsFunc(list.Leading(), isMessage)
}

func isMessage(shape logfile.Shape) bool {
	return chat.IsRole(shape.Field("role").Text()) && (shape.Has("content") || shape.Has("tool_calls"))
}

func read(log *logfile.Log) error {
	loose := timeline.New(name) // the messages that stand on lines of their own
	for rec := range logfile.Rows[record](log) {
		list := loose
		if rec.isList {
			list = timeline.New(name)
		}
		for i := range rec.entries {
			if e := &rec.entries[i]; len(e.Messages) == 0 {
				e.addTo(list)
			} else if err := log.Emit(e.conversation()); err != nil {
				return err
			}
		}
		if rec.isList {
			if err := log.Emit(list.Finish()); err != nil {
				return err
			}
		}
	}
	if err := log.Err(); err != nil {
		return err
	}
	return log.Emit(loose.Finish())
}

func (e *entry) conversation() *session.Session {
	b := timeline.New(cmp.Or(string(e.Agent), name))
	b.ID = string(cmp.Or(e.ID, e.SessionID))
	b.Title, b.Dir, b.Started = string(e.Title), string(e.Dir), e.time()
	if system := e.System.Text(); system != "" {
		b.Add(session.Event{Kind: session.Injected, Purpose: session.SystemPrompt, Text: system})
	}
	for i := range e.Messages {
		e.Messages[i].addTo(b)
	}
	b.Model = cmp.Or(string(e.Model), b.Model)
	b.Tokens = cmp.Or(e.Usage.Tokens(), b.Tokens)
	return b.Finish()
}
