// Package otlp is the door for OpenTelemetry traces, over OTLP/HTTP.
package otlp

import (
	"errors"
	"mime"
	"net/http"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/pipeline/formats/otlp"
)

// New returns the handler of POST /v1/traces. It answers 200 once the spans are committed.
func New(backend *web.Backend) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		receipt, err := accept(backend, w, r)
		if err != nil {
			Refuse(w, r, backend.FailureOf(r, err))
			return
		}
		e, _ := encodingOf(r)
		w.Header().Set("Content-Type", e.mediaType)
		_, _ = w.Write(e.response(partialSuccessOf(receipt))) // the client may have gone
	})
}

func accept(backend *web.Backend, w http.ResponseWriter, r *http.Request) (pipeline.SpanReceipt, error) {
	e, known := encodingOf(r)
	if !known {
		return pipeline.SpanReceipt{}, web.Fail(http.StatusUnsupportedMediaType, "the Content-Type must be %s or %s", asProtobuf.mediaType, asJSON.mediaType)
	}
	body, done, err := backend.ReadBody(w, r)
	defer done()
	if err != nil {
		return pipeline.SpanReceipt{}, err
	}
	request, err := e.decode(body)
	switch {
	case errors.Is(err, otlp.ErrTooManySpans):
		return pipeline.SpanReceipt{}, err
	case err != nil:
		return pipeline.SpanReceipt{}, web.Invalid("%v", err)
	}
	return backend.Pipeline.AcceptSpans(r.Context(), request)
}

// Refuse answers with a Status message, which is how OTLP's clients expect a failure.
func Refuse(w http.ResponseWriter, r *http.Request, failure *web.Failure) {
	status := failure.Status
	if status == http.StatusUnprocessableEntity { // OTLP has only 400 for bad data
		status = http.StatusBadRequest
	}
	e, _ := encodingOf(r)
	failure.SetHeaders(w.Header())
	w.Header().Set("Content-Type", e.mediaType)
	w.WriteHeader(status)
	_, _ = w.Write(e.status(codeOf(status), failure.Detail)) // the client may have gone
}

// encodingOf falls back on protobuf, as the specification does for a Status.
func encodingOf(r *http.Request) (e encoding, known bool) {
	mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type"))
	if mediaType == asJSON.mediaType {
		return asJSON, true
	}
	return asProtobuf, mediaType == asProtobuf.mediaType
}
