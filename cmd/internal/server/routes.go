package server

import (
	_ "embed"
	"net/http"
	"strings"

	"github.com/vitals/vitals/cmd/internal/server/dashboard"
	"github.com/vitals/vitals/cmd/internal/server/metrics"
	"github.com/vitals/vitals/cmd/internal/server/otlp"
	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/internal/access"
)

//go:embed openapi.yaml
var specification []byte

const tracesRoute = "/v1/traces"

// anybody is the role of a route that needs no token.
const anybody access.Role = ""

// A route is one operation of openapi.yaml.
type route struct {
	method, path string
	role         access.Role
	handle       func(*call) error
}

func routes(backend *web.Backend) []route {
	return []route{
		{"POST", "/api/v1/sessions", access.Ingest, (*call).postSessions},
		{"GET", "/api/v1/sessions", access.Read, (*call).listSessions},
		{"GET", "/api/v1/sessions/{id}", access.Read, (*call).getSession},
		{"GET", "/api/v1/sessions/{id}/transcript", access.Read, (*call).getTranscript},
		{"POST", "/api/v1/sessions/{id}/feedback", access.Review, (*call).postFeedback},
		{"POST", "/api/v1/sessions/{id}/judge", access.Review, (*call).postJudge},
		{"GET", "/api/v1/trends", access.Read, (*call).getTrends},
		{"GET", "/api/v1/problems", access.Read, (*call).getProblems},
		{"GET", "/api/v1/pipeline", access.Read, (*call).getPipeline},
		{"GET", "/api/v1/proposals", access.Read, (*call).listProposals},
		{"POST", "/api/v1/proposals", access.Review, (*call).createProposal},
		{"GET", "/api/v1/proposals/{number}", access.Read, (*call).getProposal},
		{"POST", "/api/v1/proposals/{number}/{action}", access.Review, (*call).decide},
		{"GET", "/api/v1/tokens", access.Admin, (*call).listTokens},
		{"POST", "/api/v1/tokens", access.Admin, (*call).createToken},
		{"DELETE", "/api/v1/tokens/{name}", access.Admin, (*call).revokeToken},
		{"GET", "/api/v1/openapi.yaml", access.Read, (*call).getSpecification},
		{"POST", tracesRoute, access.Ingest, handledBy(otlp.New(backend))},
		{"GET", "/metrics", access.Read, handledBy(metrics.New(backend))},
		{"GET", "/healthz", anybody, (*call).getHealth},
		{"GET", "/readyz", anybody, (*call).getReadiness},
	}
}

// Handler returns all routes, with the dashboard on every other path.
func Handler(backend *web.Backend) http.Handler {
	mux := http.NewServeMux()
	methods := map[string][]string{}
	for _, r := range routes(backend) {
		mux.Handle(r.method+" "+r.path, guarded(backend, r.role, r.handle))
		methods[r.path] = append(methods[r.path], r.method)
	}
	for path, allowed := range methods {
		mux.Handle(path, refusing(backend, web.Fail(http.StatusMethodNotAllowed, "this route takes %s", strings.Join(allowed, " and ")), allowed))
	}
	for _, prefix := range []string{"/api/", "/v1/"} {
		mux.Handle(prefix, refusing(backend, web.Fail(http.StatusNotFound, "there is no such route; /api/v1/openapi.yaml lists them"), nil))
	}
	mux.Handle("/", dashboard.New(backend))
	return supervised(backend, mux)
}

func handledBy(handler http.Handler) func(*call) error {
	return func(c *call) error {
		handler.ServeHTTP(c.w, c.r)
		return nil
	}
}

// refusing tells only the holder of a token what is wrong with a path.
func refusing(backend *web.Backend, failure *web.Failure, allowed []string) http.Handler {
	return guarded(backend, anybody, func(c *call) error {
		if _, err := c.Bearer(c.r); err != nil {
			return err
		}
		if allowed != nil {
			c.w.Header().Set("Allow", strings.Join(allowed, ", "))
		}
		return failure
	})
}

func (c *call) getSpecification() error {
	c.w.Header().Set("Content-Type", "application/yaml")
	_, _ = c.w.Write(specification) // the client has gone
	return nil
}

type status struct {
	Status string `json:"status"`
}

func (c *call) getHealth() error { return c.answer(http.StatusOK, status{"ok"}) }

func (c *call) getReadiness() error {
	if err := c.Ready(c.ctx); err != nil {
		c.Log.Warn("not ready", "error", err)
		return web.Fail(http.StatusServiceUnavailable, "the database is not answering")
	}
	return c.answer(http.StatusOK, status{"ready"})
}
