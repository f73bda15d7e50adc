package server

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/vitals/vitals/cmd/internal/server/web"
)

// supervised gives each request a deadline and a line in the log, and answers for one that panics.
func supervised(backend *web.Backend, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
		defer cancel()
		ctx, stop := web.WhileAnswering(ctx, backend.Store.Ping)
		defer stop()
		r = r.WithContext(ctx)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		recorder, started := &statusRecorder{ResponseWriter: w}, time.Now()

		if err := web.Contained(func() error { next.ServeHTTP(recorder, r); return nil }); err != nil {
			if failure := backend.FailureOf(r, err); recorder.status == 0 {
				writeProblem(recorder, failure)
			}
		}
		level := slog.LevelDebug
		if recorder.status >= http.StatusBadRequest {
			level = slog.LevelInfo
		}
		// The route and not the URL, which can hold a token or a search.
		backend.Log.Log(ctx, level, "request", "method", r.Method, "route", r.Pattern, "status", recorder.status,
			"ms", time.Since(started).Milliseconds(), "client", r.RemoteAddr)
	})
}

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (r *statusRecorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *statusRecorder) Write(p []byte) (int, error) {
	if r.status == 0 {
		r.status = http.StatusOK
	}
	return r.ResponseWriter.Write(p)
}

func (r *statusRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
