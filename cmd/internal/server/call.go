package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/cmd/internal/server/otlp"
	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/access"
)

const maxJSONBytes = 64 << 10

// A call is one request to the API, by somebody who may make it.
type call struct {
	*web.Backend
	ctx   context.Context
	w     http.ResponseWriter
	r     *http.Request
	token access.Token
}

// guarded takes only a bearer token, never a cookie, so no other site can forge a call.
func guarded(backend *web.Backend, role access.Role, handle func(*call) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := &call{Backend: backend, ctx: r.Context(), w: w, r: r}
		w.Header().Set("Cache-Control", "no-store")
		err := c.admit(role)
		if err == nil {
			err = handle(c)
		}
		switch {
		case err == nil:
		case r.URL.Path == tracesRoute && r.Header.Get("Content-Type") == "application/x-protobuf": // such a client reads no JSON
			otlp.Refuse(w, r, backend.FailureOf(r, err))
		default:
			writeProblem(w, backend.FailureOf(r, err))
		}
	})
}

func (c *call) admit(role access.Role) (err error) {
	if role == anybody {
		return nil
	}
	if c.token, err = c.Bearer(c.r); err != nil {
		return err
	}
	return web.Permit(c.token, role)
}

func (c *call) answer(status int, value any) error {
	return writeJSON(c.w, status, "application/json", value)
}

func writeJSON(w http.ResponseWriter, status int, mediaType string, value any) error {
	body, err := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	_, _ = w.Write(append(terminal.CleanJSON(body), '\n')) // curl prints it; an error means that the client has gone
	return nil
}

// writeProblem answers as RFC 9457 has it.
func writeProblem(w http.ResponseWriter, failure *web.Failure) {
	failure.SetHeaders(w.Header())
	_ = writeJSON(w, failure.Status, "application/problem+json", struct { // these fields always encode
		Type       string   `json:"type"`
		Title      string   `json:"title"`
		Status     int      `json:"status"`
		Detail     string   `json:"detail"`
		Candidates []string `json:"candidates,omitempty"`
	}{"about:blank", http.StatusText(failure.Status), failure.Status, failure.Detail, failure.Candidates})
}

// decode reads a small JSON object, whatever the Content-Type says. No body leaves into as it is.
func (c *call) decode(into any) error {
	body, err := io.ReadAll(http.MaxBytesReader(c.w, c.r.Body, maxJSONBytes))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return web.Fail(http.StatusRequestEntityTooLarge, "the body is over this route's limit of %d KiB", maxJSONBytes>>10)
	}
	if body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))); err == nil && len(body) > 0 {
		err = json.Unmarshal(body, into, json.RejectUnknownMembers(true))
	}
	switch wrong, _ := errors.AsType[*json.SemanticError](err); {
	case err == nil:
		return nil
	case errors.Is(err, json.ErrUnknownName):
		return web.Invalid("this route takes no field %q", wrong.JSONPointer.LastToken())
	case wrong != nil && wrong.JSONPointer != "":
		return web.Invalid("the field %q has the wrong type", wrong.JSONPointer.LastToken())
	}
	return web.Invalid("the body must be one JSON object")
}

// params refuses an unknown parameter: a misspelt filter would select too much.
func (c *call) params(known ...string) (url.Values, error) {
	params, err := url.ParseQuery(c.r.URL.RawQuery)
	if err != nil {
		return nil, web.Invalid("the query is not URL-encoded")
	}
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if !slices.Contains(known, name) {
			return nil, web.Invalid("there is no parameter %q; there are %s", name, strings.Join(known, ", "))
		}
	}
	return params, nil
}
