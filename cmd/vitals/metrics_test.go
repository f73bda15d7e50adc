package main

import (
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/judgemock"
	"github.com/vitals/vitals/internal/testenv/script"
)

// scrape returns each sample's value by its name and labels.
func (s *service) scrape() map[string]float64 {
	s.t.Helper()
	samples := map[string]float64{}
	for line := range strings.Lines(s.get("/metrics").is(http.StatusOK).body) {
		if series, text, _ := strings.Cut(strings.TrimSpace(line), " "); series != "#" {
			value, err := strconv.ParseFloat(text, 64)
			must(s.t, err)
			samples[series] = value
		}
	}
	return samples
}

// awaitSample returns the first scrape in which a series has the value.
func (s *service) awaitSample(series string, want float64) (samples map[string]float64) {
	s.t.Helper()
	testenv.Await(s.t, series, func() bool {
		samples = s.scrape()
		got, found := samples[series]
		return found && got == want
	})
	return samples
}

func wantSamples(t *testing.T, samples, wanted map[string]float64) {
	t.Helper()
	for series, want := range wanted {
		if got, found := samples[series]; got != want || !found {
			t.Errorf("%s is %v (found: %v), want %v", series, got, found, want)
		}
	}
}

func TestMetricsShowWhatOtherProcessesDid(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		mock := judgemock.New(t, judgemock.Pass())
		u = u.judgedAt(mock.URL, script.Healthy("private-judged"))
		u.run("judge", "private-judged")
		mock.Then(judgemock.Status(http.StatusUnauthorized, "private-complaint"))
		u.try("judge", "--force", "private-judged").exits(exitFailed)

		s := u.with("VITALS_SERVER_WORKERS=false").serve()
		log := script.Troubled("private-posted").Person("Use " + testenv.Secret()).ClaudeCode()
		s.post("/api/v1/sessions", log).is(http.StatusAccepted)
		s.post("/api/v1/sessions", log).is(http.StatusAccepted)
		token := u.newToken("prometheus", "read")
		wantSamples(t, s.as(token).scrape(), map[string]float64{
			`vitals_ingested_sessions_total{change="new",door="api"}`:       1,
			`vitals_ingested_sessions_total{change="unchanged",door="api"}`: 1,
			`vitals_ingested_sessions_total{change="new",door="otlp"}`:      0,
			`vitals_redactions_total{door="api"}`:                           1,
			`vitals_queue_jobs{queue="score",state="due"}`:                  1,
		})
		u.scan("logs") // works the queue

		s = s.user.serve().as(token) // whose census is new
		samples := s.awaitSample(`vitals_runs{run_mode="deterministic"}`, 2)
		posted, judged := u.show("private-posted"), u.show("private-judged")
		wantSamples(t, samples, map[string]float64{
			`vitals_database_up`:                                                            1,
			`vitals_queue_jobs{queue="score",state="due"}`:                                  0,
			`vitals_runs{run_mode="deep_failed"}`:                                           1,
			`vitals_sessions{band="green"}`:                                                 1,
			`vitals_session_score_bucket{le="85"}`:                                          1,
			`vitals_session_score_sum`:                                                      *posted.Score + *judged.Score,
			`vitals_recent_session_score_count`:                                             0, // the scripts are of long ago
			`vitals_findings{evidence="strong",signal="` + posted.Findings[0].Signal + `"}`: 1,
			`vitals_deep_runs_total{reason="",run_mode="deep_success"}`:                     1,
			`vitals_deep_runs_total{reason="unauthorized",run_mode="deep_failed"}`:          1,
			`vitals_judge_call_duration_seconds_bucket{le="300"}`:                           2,
			`vitals_judge_tokens_total{direction="input"}`:                                  float64(judged.Runs[1].Tokens.Input),
			`vitals_judge_budget_limit{resource="calls"}`:                                   200,
			`vitals_judge_failure_streak`:                                                   1,
		})

		manual := deployed(t, "docs/monitoring.md")
		histogramPart := regexp.MustCompile(`_(bucket|sum|count)$`)
		for series := range samples {
			if !strings.HasPrefix(series, "vitals_") || strings.Contains(series, "private") || strings.Contains(series, judgemock.Model) {
				t.Errorf("%s has no prefix, or has free text", series)
			}
			name, _, _ := strings.Cut(series, "{")
			if name = histogramPart.ReplaceAllString(name, ""); !strings.HasPrefix(name, "vitals_process_") && !strings.Contains(manual, "`"+name+"`") {
				t.Errorf("docs/monitoring.md doesn't list %s", name)
			}
		}

		// A counter that fell would look like a restart.
		u.run("forget", "private-judged")
		equal(t, s.scrape()[`vitals_deep_runs_total{reason="",run_mode="deep_success"}`], 1)
	})
}

func TestAScrapeSaysThatTheDatabaseIsAway(t *testing.T) {
	t.Parallel()
	u := userOf(t, testenv.Postgres(t))
	s := u.serve().as(u.newToken("prometheus", "read"))
	equal(t, s.scrape()["vitals_database_up"], 1)

	address, err := url.Parse(u.db.URL)
	must(t, err)
	name, server := address.Path[1:], testenv.Database{URL: os.Getenv("VITALS_TEST_DATABASE_URL")}
	server.Exec(t, `ALTER DATABASE `+name+` ALLOW_CONNECTIONS false`)
	server.Exec(t, `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = $1`, name)
	samples := s.awaitSample("vitals_database_up", 0)
	if _, stale := samples[`vitals_queue_jobs{queue="score",state="due"}`]; stale {
		t.Error("a queue that can't be read was reported")
	}
	if _, own := samples[`vitals_redactions_total{door="api"}`]; !own {
		t.Error("the server's own counts are missing")
	}

	server.Exec(t, `ALTER DATABASE `+name+` ALLOW_CONNECTIONS true`)
	s.awaitSample("vitals_database_up", 1)
}
