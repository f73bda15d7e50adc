//go:build linux || darwin

package main

import (
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"
)

// BenchmarkHook times the process from start to exit, as its host waits for it.
// The log grows before each call. "idle" waits for the last call's work to end,
// so each hook has to start a process; "busy" doesn't.
func BenchmarkHook(b *testing.B) {
	var transcript string
	for calls := 3000; len(transcript) < 20<<20; calls += calls / 8 {
		transcript = codingSession(rand.New(rand.NewPCG(1, 2)), calls).ClaudeCode()
	}
	for _, mode := range []string{"idle", "busy"} {
		b.Run(mode, func(b *testing.B) {
			u := newUser(b)
			path := u.write("s.jsonl", transcript)
			log, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0)
			must(b, err)
			defer log.Close()
			u.run("version") // builds it

			var times []time.Duration
			for b.Loop() {
				_, err := log.WriteString(`{"type": "mode"}` + "\n")
				must(b, err)
				start := time.Now()
				u.fire(stopEvent(path))
				if times = append(times, time.Since(start)); mode == "idle" {
					u.awaitHandOffs()
				}
			}
			u.awaitHandOffs()
			equal(b, len(u.stored()), 1)
			slices.Sort(times)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(times[len(times)*95/100].Seconds()*1000, "p95-ms")
		})
	}
}
