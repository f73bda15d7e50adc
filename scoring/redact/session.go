package redact

import (
	"fmt"
	"io"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/scoring/session"
)

// A Session is a session whose every string has been redacted. The scorer,
// the store and the judge accept nothing else.
type Session struct {
	content  *session.Session
	revision string
}

// Content returns the redacted session. Callers must not change it.
func (s *Session) Content() *session.Session { return s.content }

// Revision is a digest of what was said and done. It leaves out the log's
// path, its times and its corrupt lines, so a copy has the same revision.
func (s *Session) Revision() string { return s.revision }

type encoded struct {
	Revision string           `json:"revision"`
	Session  *session.Session `json:"session"`
}

// Encode writes the session as JSON.
func (s *Session) Encode(w io.Writer) error {
	return json.MarshalWrite(w, encoded{s.revision, s.content})
}

// Decode reads what Encode wrote. It doesn't redact again.
func Decode(r io.Reader) (*Session, error) {
	var in encoded
	if err := json.UnmarshalRead(r, &in); err != nil {
		return nil, fmt.Errorf("decode session: %w", err)
	}
	if in.Session == nil {
		return nil, fmt.Errorf("decode session: %w", io.ErrUnexpectedEOF)
	}
	return &Session{content: in.Session, revision: in.Revision}, nil
}
