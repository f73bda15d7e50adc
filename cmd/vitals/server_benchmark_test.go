//go:build linux

package main

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/trends"
)

func benchmarkBothEngines(b *testing.B, benchmark func(b *testing.B, u *user)) {
	b.Run("sqlite", func(b *testing.B) { benchmark(b, newUser(b)) })
	b.Run("postgres", func(b *testing.B) { benchmark(b, userOf(b, testenv.Postgres(b))) })
}

// used returns the server's CPU time and its peak memory so far.
func (s *service) used() (cpu time.Duration, peakMiB float64) {
	read := func(name string) string {
		content, err := os.ReadFile(fmt.Sprint("/proc/", s.Process.Pid, "/", name))
		must(s.t, err)
		return string(content)
	}
	for _, field := range strings.Fields(read("stat"))[13:15] { // user and system, in hundredths of a second
		ticks, _ := strconv.Atoi(field)
		cpu += time.Duration(ticks) * 10 * time.Millisecond
	}
	peak, _ := strconv.ParseFloat(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindStringSubmatch(read("status"))[1], 64)
	return cpu, peak / 1024
}

// The time runs from the first post to the last score. The senders, and
// PostgreSQL, share the server's cores.
func BenchmarkServerIntake(b *testing.B) {
	const sessions, leastBytes = 6000, 50_000
	random := rand.New(rand.NewPCG(1, 2))
	var logs []string
	var bytes int
	for len(logs) < sessions {
		if log := codingSession(random, 8).ClaudeCode(); len(log) >= leastBytes && len(log) < leastBytes*11/10 {
			logs, bytes = append(logs, log), bytes+len(log)
		}
	}
	benchmarkBothEngines(b, func(b *testing.B, u *user) {
		var peakMiB float64
		for b.Loop() {
			b.StopTimer()
			u := u.withAnotherStore()
			s := u.serve()
			b.StartTimer()
			_, wait := s.deliverAll(sessions, func(n int) string { return logs[n] })
			must(b, wait())
			u.awaitScores()
			equal(b, u.db.Rows(b, `SELECT count(*) FROM runs`), []string{fmt.Sprint(sessions)})
			_, peakMiB = s.used()
			s.stop()
		}
		b.ReportMetric(float64(bytes)/sessions/1000, "kB/session")
		b.ReportMetric(sessions*float64(b.N)/b.Elapsed().Seconds(), "sessions/s")
		b.ReportMetric(peakMiB, "peak-MiB")
	})
}

func BenchmarkServerIdle(b *testing.B) {
	benchmarkBothEngines(b, func(b *testing.B, u *user) {
		s := u.serve()
		s.send(script.Healthy("s").ClaudeCode())
		s.session("s")
		<-time.After(10 * time.Second) // for the chores of a start
		before, _ := s.used()
		for b.Loop() {
			<-time.After(30 * time.Second)
		}
		after, _ := s.used()
		b.ReportMetric(100*(after-before).Seconds()/b.Elapsed().Seconds(), "%-of-a-core")
	})
}

// ordinarySession is one of a quarter's: one in five goes wrong, with one of a hundred errors.
func ordinarySession(n int) string {
	random := rand.New(rand.NewPCG(uint64(n), 3))
	id := fmt.Sprintf("%08x-%d", random.Uint32(), n)
	log := script.Healthy(id)
	if random.IntN(5) == 0 {
		log = script.Troubled(id)
		for range 4 {
			log.Call(fmt.Sprint("deploy_", n%10), map[string]any{"to": "staging"}, "error: no "+vocabulary[n/10%10], true)
		}
	}
	log.Model, log.Dir = fmt.Sprint("model-", random.IntN(7)), "/srv/"+word(random)
	log.Start = time.Now().Add(-time.Duration(random.Int64N(int64(90 * 24 * time.Hour))))
	return log.ClaudeCode()
}

// Each page is timed on its first view after a start, and then at its median.
func BenchmarkServerPages(b *testing.B) {
	const sessions = 100_000
	benchmarkBothEngines(b, func(b *testing.B, u *user) {
		s := u.serve()
		_, wait := s.deliverAll(sessions, ordinarySession)
		must(b, wait())
		u.awaitScores()
		s.stop()
		if u.db.URL != "" {
			u.db.Exec(b, "ANALYZE") // as autovacuum would within a minute
		}
		s = u.serve().as(s.Token)
		<-time.After(10 * time.Second) // for the reports that a start makes

		worst := bodyOf[store.Page](s.get(sessionsRoute + "?limit=1&sort=score")).Sessions[0]
		problem := bodyOf[map[string][]trends.Problem](s.get("/api/v1/problems?limit=1"))["problems"][0]
		for _, page := range [][2]string{
			{"overview", "/"}, {"overview-all-time", "/?since=all"}, {"overview-filtered", "/?since=all&project=cache"},
			{"problems", "/problems"}, {"proposals", "/proposals"}, {"pipeline", "/pipeline"},
			{"session", "/sessions/" + worst.Key}, {"sessions", "/sessions"}, {"worst", "/sessions?sort=score"}, {"best", "/sessions?sort=score&reverse=true"},
			{"largest", "/sessions?sort=tokens"}, {"filtered", "/sessions?band=red&model=model-3&project=cache&sort=score"}, {"no-match", "/sessions?band=none"},
			{"by-signal", "/sessions?signal=" + script.FalseClaim}, {"by-problem", "/sessions?" + problemQuery(problem.ProblemKey)},
			{"search", "/sessions?search=nowhere"}, {"page-100", "/sessions?offset=5000"}, {"metrics", "/metrics"},
		} {
			b.Run(page[0], func(b *testing.B) {
				var times []float64
				for b.Loop() {
					started := time.Now()
					r, err := s.attempt("GET", page[1], "")
					if times = append(times, time.Since(started).Seconds()*1000); err != nil || r.status != http.StatusOK {
						b.Fatal(r.status, err)
					}
				}
				b.ReportMetric(times[0], "first-ms")
				slices.Sort(times)
				b.ReportMetric(times[len(times)/2], "median-ms")
			})
		}
		_, peakMiB := s.used()
		b.Logf("the server's peak is %.0f MiB", peakMiB)
	})
}
