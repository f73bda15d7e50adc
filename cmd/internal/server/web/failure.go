package web

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/access"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/pipeline/formats/otlp"
)

// A Failure is an error whose text is written for the client.
type Failure struct {
	Status int
	Detail string
	// Candidates has the keys of the sessions that an ambiguous id matches.
	Candidates []string
}

func (f *Failure) Error() string { return f.Detail }

// Fail returns a failure.
func Fail(status int, format string, args ...any) *Failure {
	return &Failure{Status: status, Detail: fmt.Sprintf(format, args...)}
}

// Invalid returns the failure of a malformed request.
func Invalid(format string, args ...any) *Failure {
	return Fail(http.StatusUnprocessableEntity, format, args...)
}

// spokenErrors are those whose whole text, with what wraps them, is meant for people.
var spokenErrors = map[error]int{
	access.ErrUnknown:      http.StatusUnauthorized,
	access.ErrInvalid:      http.StatusUnprocessableEntity,
	store.ErrNameTaken:     http.StatusConflict,
	feedback.ErrConflict:   http.StatusConflict,
	feedback.ErrInvalid:    http.StatusUnprocessableEntity,
	pipeline.ErrUnreadable: http.StatusUnprocessableEntity,
	pipeline.ErrTooMany:    http.StatusRequestEntityTooLarge,
	otlp.ErrTooManySpans:   http.StatusRequestEntityTooLarge,
}

// FailureOf returns what the client may know of err. Any other cause goes to the log alone.
func (b *Backend) FailureOf(r *http.Request, err error) *Failure {
	const maxDetailBytes = 500 // it can quote the request
	failure := *b.classify(r, err)
	if failure.Detail = b.redactor.Text(failure.Detail); len(failure.Detail) > maxDetailBytes {
		failure.Detail = b.redactor.Text(failure.Detail[:maxDetailBytes]) + "…"
	}
	return &failure
}

func (b *Backend) classify(r *http.Request, err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	for known, status := range spokenErrors {
		if errors.Is(err, known) {
			return Fail(status, "%v", err)
		}
	}
	switch {
	case errors.Is(err, store.ErrNotFound):
		return Fail(http.StatusNotFound, "there is no such thing, or it was forgotten")
	case errors.Is(context.Cause(r.Context()), context.Canceled):
		return Fail(http.StatusServiceUnavailable, "the request was cut off; try again")
	case store.IsAway(err) || b.Ready(r.Context()) != nil: // a driver has many words for it
		b.Log.Warn("the database didn't answer", "route", r.Pattern, "error", err)
		return Fail(http.StatusServiceUnavailable, "the database is not answering; try again shortly")
	}
	b.Log.Error("a request failed", "route", r.Pattern, "error", err)
	return Fail(http.StatusInternalServerError, "something went wrong in vitals; the server's log has the cause")
}

// SetHeaders adds those that the status calls for.
func (f *Failure) SetHeaders(header http.Header) {
	switch f.Status {
	case http.StatusUnauthorized:
		header.Set("WWW-Authenticate", `Bearer realm="vitals"`)
	case http.StatusServiceUnavailable, http.StatusAccepted:
		header.Set("Retry-After", "2")
	}
}
