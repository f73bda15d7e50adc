package redact

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/scoring/session"
)

// A field is one string of a session, to be redacted in place.
type field struct {
	text *string
	name string // of the argument whose value this is
}

// The model's own words are left alone, so that no pattern and no password
// can take away what an event is.
var vocabulary = []string{
	string(session.Human), string(session.Injected), string(session.Assistant), string(session.ToolCall),
	string(session.ToolResult), string(session.Interrupt), string(session.ProviderError), string(session.Compaction),
	string(session.SystemPrompt), string(session.Task), string(session.Summary),
	string(session.OK), string(session.Failed), string(session.Rejected), string(session.Interrupted), string(session.Running),
}

// fieldsOf sanitizes the strings of s and lists them in the order in which
// secrets are numbered. The metadata comes last, so that a new title or path
// changes no marker in the events.
func fieldsOf(s *session.Session) []field {
	fields := make([]field, 0, 4*len(s.Events)+8)
	add := func(name string, texts ...*string) {
		for _, text := range texts {
			if *text = sanitize(*text); *text != "" {
				fields = append(fields, field{text, name})
			}
		}
	}
	for i := range s.Events {
		e := &s.Events[i]
		add("", &e.Text, &e.Tool)
		for j := range e.Args {
			arg := &e.Args[j]
			add("", &arg.Name)
			add(arg.Name, &arg.Value)
		}
		for j := range e.Attachments {
			add("", &e.Attachments[j].Type)
		}
		add("", &e.ID, &e.CallID, &e.Resumes)
		for _, word := range [...]*string{(*string)(&e.Kind), (*string)(&e.Purpose), (*string)(&e.Outcome)} {
			if *word != "" && !slices.Contains(vocabulary, *word) {
				add("", word)
			}
		}
	}
	add("", &s.Agent, &s.ID, &s.ParentID, &s.Model, &s.Dir, &s.Title, &s.Source)
	return fields
}

// sanitize makes text fit for PostgreSQL and for JSON. It comes before
// matching, since dropping a NUL can join the halves of a secret.
func sanitize(text string) string {
	if strings.IndexByte(text, 0) < 0 && utf8.ValidString(text) { // far faster than the calls below
		return text
	}
	return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD")
}

// clone copies all of s but the bytes of its strings.
func clone(s *session.Session) *session.Session {
	c := *s
	c.CostUSD = clonePointer(s.CostUSD)
	c.Events = slices.Clone(s.Events)
	for i := range c.Events {
		e := &c.Events[i]
		e.Args = slices.Clone(e.Args)
		e.Attachments = slices.Clone(e.Attachments)
		e.ExitCode = clonePointer(e.ExitCode)
	}
	return &c
}

func clonePointer[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// unmarkBrokenJSON keeps the promise of Arg.IsJSON where a marker has taken
// the place of a number, or of more than a string's content.
func unmarkBrokenJSON(redacted, original *session.Session) {
	for i := range redacted.Events {
		for j := range redacted.Events[i].Args {
			arg := &redacted.Events[i].Args[j]
			if arg.IsJSON && arg.Value != original.Events[i].Args[j].Value {
				arg.IsJSON = jsontext.Value(arg.Value).IsValid()
			}
		}
	}
}
