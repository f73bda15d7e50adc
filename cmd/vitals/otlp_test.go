package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
)

const protobufType = "application/x-protobuf"

func (s *service) postTraces(body string) reply {
	s.t.Helper()
	return s.post("/v1/traces", body, "Content-Type", "application/json; charset=utf-8")
}

// assembled waits until every stored session has the score of its last revision.
func (s *service) assembled() []scored.Session {
	s.t.Helper()
	testenv.Await(s.t, "the scores", func() bool {
		return len(s.user.db.Rows(s.t, `SELECT key FROM sessions s WHERE NOT EXISTS (SELECT 1 FROM runs WHERE session_key = key AND generation = s.generation)`)) == 0
	})
	return s.user.stored()
}

// verdicts returns what must not depend on the door that a conversation came through.
func verdicts(sessions []scored.Session) (lines []string) {
	for _, s := range sessions {
		line := fmt.Sprint(s.ID, " ", s.Agent, " ", s.Model, " ", *s.Score, " ", s.Counts, " ", s.Tokens)
		for _, finding := range s.Findings {
			line += " " + finding.Signal
		}
		lines = append(lines, line)
	}
	return lines
}

func TestSpansAcrossTwoServersAndAKillScoreAsTheirFile(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		u = u.with("VITALS_TOKEN=" + testenv.Secret())
		spans := script.Troubled("s1").Person("Are you sure?").Agent("All tests pass.").Spans()
		want := u.pipe(script.OTLPLines(spans...), "score", "--json", "-").sessions()
		equal(t, want[0].Findings[0].Signal, script.FalseClaim)

		slices.Reverse(spans)
		first, second := u.serve(), u.serve()
		for _, span := range spans[:len(spans)/2] {
			equal(t, first.postTraces(script.OTLP(span)).is(http.StatusOK).body, "{}")
		}
		must(t, first.Process.Kill())
		first.stop()
		second.postTraces(script.OTLP(spans[len(spans)/2:]...)).is(http.StatusOK)
		equal(t, second.assembled(), want)

		u.run("forget", "s1")
		equal(t, u.db.Rows(t, `SELECT name FROM span_parts WHERE texts IS NOT NULL`), nil)
	})
}

func TestTracesAreAnsweredAsOTLPSays(t *testing.T) {
	t.Parallel()
	s := newUser(t).with("VITALS_SERVER_BODY_MIB=1").serve()
	request := script.OTLP(script.Healthy("s1").Spans()...)
	for _, c := range []struct {
		name, contentType, body string
		status                  int
		answerType, answer      string
	}{
		{"no spans", protobufType, "", http.StatusOK, protobufType, ""},
		{"cut off", "application/json", request[:99], http.StatusBadRequest, "application/json", `{"code":3,"message":"the body is not one JSON object"}`},
		{"not protobuf", protobufType, request, http.StatusBadRequest, protobufType, "\x08\x03\x12\x2bthe body is not an OTLP request in protobuf"},
		{"another type", "text/plain", request, http.StatusUnsupportedMediaType, protobufType, "application/x-protobuf or application/json"},
		{"too large", protobufType, strings.Repeat(" ", 1<<20+1), http.StatusRequestEntityTooLarge, protobufType, "server.body_mib"},
		{"a span with no ids", protobufType, "\x0a\x04\x12\x02\x12\x00", http.StatusOK, protobufType, "\x08\x01\x12"},
		{
			"no text", "application/json", script.OTLP(script.Span{Attributes: map[string]any{"gen_ai.operation.name": "chat"}}),
			http.StatusOK, "application/json", `{"partialSuccess":{"errorMessage":"Model calls without their messages`,
		},
	} {
		r := s.post("/v1/traces", c.body, "Content-Type", c.contentType)
		r.request = c.name
		equal(t, r.is(c.status).says(c.answer).header.Get("Content-Type"), c.answerType)
	}
	s.as("").post("/v1/traces", "", "Content-Type", protobufType).is(http.StatusUnauthorized).says("\x08\x10\x12")
	s.as(s.user.newToken("viewer", "read")).postTraces(request).is(http.StatusForbidden)
	equal(t, s.user.db.Rows(t, `SELECT id FROM sessions`), nil)

	var packed bytes.Buffer
	packer := gzip.NewWriter(&packed)
	_, err := packer.Write([]byte(strings.Replace(request, `"traceId":"`, `"traceId":"zz`, 1)))
	must(t, err)
	must(t, packer.Close())
	headers := []string{"Content-Type", "application/json", "Content-Encoding", "gzip"}
	s.post("/v1/traces", packed.String()[:packed.Len()/2], headers...).is(http.StatusBadRequest)
	s.post("/v1/traces", packed.String(), headers...).is(http.StatusOK).says(`"rejectedSpans":"1"`)
	equal(t, s.session("s1").Counts.ToolCalls, 2)
}

func TestTracesCanBeRetriedWhileTheDatabaseIsAway(t *testing.T) {
	t.Parallel()
	db, server := testenv.Postgres(t), testenv.Database{URL: os.Getenv("VITALS_TEST_DATABASE_URL")}
	address, err := url.Parse(db.URL)
	must(t, err)
	name := strings.TrimPrefix(address.Path, "/")
	s := userOf(t, db).with("VITALS_TOKEN=" + testenv.Secret()).serve()
	request := script.OTLP(script.Healthy("s1").Spans()...)

	server.Exec(t, `ALTER DATABASE `+name+` ALLOW_CONNECTIONS false`)
	server.Exec(t, `SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = $1`, name)
	equal(t, s.postTraces(request).is(http.StatusServiceUnavailable).says(`"code":14`).header.Get("Retry-After"), "2")

	server.Exec(t, `ALTER DATABASE `+name+` ALLOW_CONNECTIONS true`)
	testenv.Await(t, "the retry", func() bool { return s.postTraces(request).status != http.StatusServiceUnavailable })
	equal(t, db.Rows(t, `SELECT id FROM sessions`), []string{"s1"})
}
