// Package sharegpt reads ShareGPT conversations, the usual form of a data set
// for fine-tuning. Hermes saves its trajectories so.
package sharegpt

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

const name = "sharegpt"

// Format is the entry for the registry of formats.
var Format = logfile.Format{Name: name, Recognise: recognise, Read: read}

func recognise(r logfile.Shape) bool {
	return isConversation(r) || slices.ContainsFunc(r.Leading(), isConversation)
}

func isConversation(shape logfile.Shape) bool {
	if shape.Field("messages").First().Has("role") { // a data set can have both forms
		return false
	}
	for _, turns := range []logfile.Shape{shape, shape.Field("conversations"), shape.Field("conversation"), shape.Field("messages")} {
		if slices.ContainsFunc(turns.Leading(), isTurn) {
			return true
		}
	}
	first := shape.Field("conversations").First()
	return first.Has("content") && chat.IsRole(first.Field("role").Text())
}

func isTurn(shape logfile.Shape) bool {
	return shape.Has("value") && roleOf(shape.Field("from").Text()) != ""
}

// An entry is a conversation or one of its turns.
type entry struct {
	turn

	ID        logfile.Text `json:"id"`
	Agent     logfile.Text `json:"agent"`
	Model     logfile.Text `json:"model"`
	Title     logfile.Text `json:"title"`
	System    logfile.Text `json:"system"`
	Timestamp logfile.Time `json:"timestamp"`

	Conversations logfile.List[turn] `json:"conversations"`
	Conversation  logfile.List[turn] `json:"conversation"`
	Messages      logfile.List[turn] `json:"messages"`
}

// UnmarshalJSONFrom takes a list for a conversation that has only its turns.
func (e *entry) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '[' {
		return e.Conversations.UnmarshalJSONFrom(d)
	}
	type fields entry
	return json.UnmarshalDecode(d, (*fields)(e))
}

// A record is an entry or a list of them.
type record struct{ entries logfile.List[entry] }

func (r *record) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '[' {
		return r.entries.UnmarshalJSONFrom(d)
	}
	r.entries = make([]entry, 1)
	return r.entries[0].UnmarshalJSONFrom(d)
}

func read(log *logfile.Log) error {
	for rec := range logfile.Rows[record](log) {
		var bare entry // the record is a list of turns
		for i := range rec.entries {
			if e := &rec.entries[i]; e.From != "" {
				bare.Conversations = append(bare.Conversations, e.turn)
			} else if err := log.Emit(e.session(log.Unknown)); err != nil {
				return err
			}
		}
		if err := log.Emit(bare.session(log.Unknown)); err != nil {
			return err
		}
	}
	return nil
}

func (e *entry) session(unknown func(string)) *session.Session {
	lists := []logfile.List[turn]{e.Conversations, e.Conversation, e.Messages}
	at := slices.IndexFunc(lists, func(turns logfile.List[turn]) bool { return len(turns) > 0 })
	if at < 0 {
		return nil
	}
	turns := lists[at]
	b := timeline.New(cmp.Or(string(e.Agent), name))
	b.ID, b.Model, b.Title, b.Started = string(e.ID), string(e.Model), string(e.Title), e.Timestamp.At
	if e.System != "" {
		b.AddSystem(string(e.System))
	}
	for i := range turns {
		turns[i].addTo(b, unknown)
	}
	return b.Finish()
}
