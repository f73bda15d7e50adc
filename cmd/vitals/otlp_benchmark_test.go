package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/testenv/script"
)

// BenchmarkOTLP posts JSON from one client, as an SDK's batch processor does.
func BenchmarkOTLP(b *testing.B) {
	for _, c := range []struct{ conversations, calls, batch int }{{500, 10, 512}, {1, 300, 2}} {
		b.Run(fmt.Sprintf("%dx%d", c.conversations, c.calls), func(b *testing.B) {
			var spans []script.Span
			for n := range c.conversations {
				log := script.New(fmt.Sprint("s", n)).Person("Read the notes.")
				for i := range c.calls - 1 {
					log.Run(fmt.Sprint("cat ", i), strings.Repeat(fmt.Sprintf("Line %04d of note %04d.\n", n, i), 40))
				}
				spans = append(spans, log.Agent("They cover returns.").Spans()...)
			}
			var requests []string
			for batch := range slices.Chunk(spans, c.batch) {
				requests = append(requests, script.OTLP(batch...))
			}
			newUser(b).run("version") // builds the binary
			for b.Loop() {
				s := newUser(b).serve()
				for _, request := range requests {
					s.postTraces(request).is(http.StatusOK)
				}
				equal(b, len(s.assembled()), c.conversations)
				s.stop()
				b.ReportMetric((s.ProcessState.UserTime() + s.ProcessState.SystemTime()).Seconds(), "cpu-s")
			}
			b.ReportMetric(float64(b.N*len(spans))/b.Elapsed().Seconds(), "spans/s")
		})
	}
}
