// Package redact removes secrets from sessions.
//
// Each secret becomes a marker such as [REDACTED:github-token:1]. The number
// counts a session's distinct secrets in the order in which they first appear,
// so a reader can tell that two places held the same one, while nothing that
// derives from the secret is kept.
//
// A secret is known by its shape (a vendor's key, a private key, a JWT), by
// what stands next to it (a name, a header, a flag, a URL, a sentence), or by
// being a copy of one that was found elsewhere in the session. A string with
// none of these signs is left alone, however random it looks: hashes and ids
// look the same.
package redact

import (
	"errors"
	"fmt"
	"runtime"

	"github.com/vitals/vitals/scoring/redact/internal/detect"
	"github.com/vitals/vitals/scoring/session"
)

// A Redactor is safe for concurrent use.
type Redactor struct {
	rules   rules
	version string
}

// New returns a redactor, or an error that names the first bad pattern.
func New(options Options) (*Redactor, error) {
	rules, err := options.compile()
	if err != nil {
		return nil, err
	}
	return &Redactor{rules: rules, version: options.version()}, nil
}

// Session returns a redacted copy of s, and leaves s as it is. Every string in
// the copy is valid UTF-8 without NUL, and a data URL in base64 has become a
// note of its type and size. An argument that redaction has left as invalid
// JSON is no longer marked as JSON. Redacting the copy again changes nothing.
//
// If anything goes wrong, there is an error and no session.
func (r *Redactor) Session(s *session.Session) (redacted *Session, err error) {
	if s == nil {
		return nil, errors.New("redact: no session")
	}
	defer func() {
		if cause := recover(); cause != nil {
			redacted, err = nil, panicError(cause)
		}
	}()
	content := clone(s)
	r.rules.redact(fieldsOf(content), s.ID, s.ParentID)
	unmarkBrokenJSON(content, s)
	return &Session{content: content, revision: revisionOf(content)}, nil
}

// Text redacts a string that belongs to no session, such as an error message.
// Its markers are numbered on their own. If anything goes wrong, the whole
// text becomes one marker.
func (r *Redactor) Text(text string) (redacted string) {
	defer func() {
		if recover() != nil {
			redacted = detect.FormatMarker("unreadable", 1)
		}
	}()
	text = sanitize(text)
	if len(r.rules.find("", text)) == 0 {
		return text
	}
	dirty := text // only this copy moves to the heap
	r.rules.redact([]field{{text: &dirty}})
	return dirty
}

// Version changes when the rules or the options do.
func (r *Redactor) Version() string { return r.version }

// Count returns the number of markers in text.
func Count(text string) int { return detect.CountMarkers(text) }

// panicError quotes only the runtime's own messages. Any other could hold the
// text that was being redacted.
func panicError(cause any) error {
	if err, ok := cause.(runtime.Error); ok {
		return fmt.Errorf("redact: %w", err)
	}
	return fmt.Errorf("redact: panic of type %T", cause)
}
