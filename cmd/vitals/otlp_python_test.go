package main

import (
	"context"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
)

func TestRealInstrumentationScoresAsTheAgentsOwnLog(t *testing.T) {
	t.Parallel()
	python := testenv.Program(t, "VITALS_TEST_PYTHON")
	for conventions, compression := range map[string]string{"genai": "gzip", "openinference": "none"} {
		t.Run(conventions, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			s := u.serve()
			ctx, cancel := context.WithTimeout(t.Context(), testenv.Patience)
			defer cancel()
			agent := exec.CommandContext(ctx, python, filepath.Join("testdata", "otlp", "agent.py"), conventions)
			agent.Env = append(u.with(
				"OTEL_SERVICE_NAME=shop-agent",
				"OTEL_EXPORTER_OTLP_ENDPOINT="+s.URL,
				"OTEL_EXPORTER_OTLP_HEADERS=Authorization=Bearer%20"+u.newToken("agent", "ingest"),
				"OTEL_EXPORTER_OTLP_COMPRESSION="+compression,
				"OTEL_EXPORTER_OTLP_TIMEOUT=120",
				"OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT=span_only",
			).env, "PYTHONDONTWRITEBYTECODE=1")
			var complaints strings.Builder
			agent.Stderr = &complaints
			log, err := agent.Output()
			if err != nil || strings.Contains(complaints.String(), "export") {
				t.Fatalf("%v\n%.4000s", err, complaints.String())
			}

			want := u.pipe(string(log), "score", "--json", "-").prints(`"provider_error"`, `"unsupported_success_claim"`).sessions()
			equal(t, len(want), 3)
			equal(t, verdicts(s.assembled()), verdicts(want))
		})
	}
}
