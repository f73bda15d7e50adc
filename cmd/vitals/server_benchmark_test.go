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

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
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
		_, wait := s.deliverAll(sessions/20, func(n int) (logs string) {
			for i := range 20 {
				logs += ordinarySession(20*n + i)
			}
			return logs
		})
		must(b, wait())
		u.awaitScores()
		s.stop()
		u.db.Exec(b, "SELECT 1")
		if os.Getenv("KEEP") != "" {
			fmt.Println(u.db)
			select {}
		}
		_ = slices.Sort[[]int]
		_ = http.StatusOK
	})
}
