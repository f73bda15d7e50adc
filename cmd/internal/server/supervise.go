package server

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/vitals/vitals/cmd/internal/server/web"
)

// supervised gives each request a deadline and a line in the log, and answers for one that panics.
func supervised(backend *web.Backend, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), requestTimeout)
		defer cancel()
		r = r.WithContext(ctx)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		recorder, started := &statusRecorder{ResponseWriter: w}, time.Now()

		defer func() {
			if cause := recover(); cause != nil { // its value could quote a session
				failure := backend.FailureOf(r, fmt.Errorf("a fault in vitals, of the type %T: %s", cause, debug.Stack()))
				if recorder.status == 0 {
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
		}()
		next.ServeHTTP(recorder, r)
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
