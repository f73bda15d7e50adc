// Package openai reads OpenAI chat messages, which is how a home-made agent
// gets in.
//
// A record is a list of messages, an object with "messages", or a list of
// such objects. A file with one message a line is one session.
package openai

import (
	"cmp"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

const name = "openai"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read}

func recognise(record logfile.Shape) bool {
	if record.IsList() {
		record = record.First()
	}
	return isMessage(record) || isMessage(record.Field("messages").First())
}

func isMessage(shape logfile.Shape) bool {
	return chat.IsRole(shape.Field("role").Text()) && (shape.Has("content") || shape.Has("tool_calls"))
}

// An entry is a message or a whole conversation: both can stand on a line or
// in a list.
type entry struct {
	message

	ID        logfile.Text `json:"id"`
	SessionID logfile.Text `json:"session_id"`
	Agent     logfile.Text `json:"agent"`
	Title     logfile.Text `json:"title"`
	Dir       logfile.Text `json:"cwd"`
	System    chat.Content `json:"system"`
	Messages  []message    `json:"messages"`
}

// A record is an entry or a list of them.
type record struct {
	entries []entry
	isList  bool
}

func (r *record) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if r.isList = d.PeekKind() == '['; r.isList {
		return json.UnmarshalDecode(d, &r.entries)
	}
	r.entries = make([]entry, 1)
	return json.UnmarshalDecode(d, &r.entries[0])
}

func read(log *logfile.Log) error {
	loose := timeline.New(name) // the messages that stand on lines of their own
	for rec := range logfile.Rows[record](log) {
		list := loose
		if rec.isList {
			list = timeline.New(name)
		}
		for i := range rec.entries {
			if e := &rec.entries[i]; e.Messages == nil {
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
	b.Tokens = cmp.Or(e.Usage.tokens(), b.Tokens)
	return b.Finish()
}
