// Package metrics serves /metrics. What a worker does is read from the store,
// since workers have no port. Nothing is read until somebody scrapes.
//
// Every label's values are from a list in the code, never from a log.
package metrics

import (
	"context"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/pipeline"
)

// A database that hangs holds up the check of the token too, and Prometheus waits 10 seconds.
const storeTimeout = 3 * time.Second

// New returns the handler, and from now on counts what the pipeline accepts.
func New(backend *web.Backend) http.Handler {
	registry := prometheus.NewRegistry()
	named := prometheus.WrapRegistererWithPrefix("vitals_", registry)
	named.MustRegister(
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		&storeCollector{backend, &censusCache{take: censusOf(backend.Store), log: backend.Log}},
	)
	backend.Pipeline.OnAccept(countIntake(promauto.With(named)))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{
		ErrorHandling: promhttp.ContinueOnError,
		ErrorLog:      slog.NewLogLogger(backend.Log.Handler(), slog.LevelError),
	})
}

func countIntake(factory promauto.Factory) func(pipeline.Intake) {
	sessions := factory.NewCounterVec(prometheus.CounterOpts{
		Name: "ingested_sessions_total", Help: "Sessions that this server has committed, by what that changed.",
	}, []string{"door", "change"})
	redactions := factory.NewCounterVec(prometheus.CounterOpts{
		Name: "redactions_total", Help: "Redacted secrets in the new and changed ones.",
	}, []string{"door"})
	for _, door := range []string{"api", "otlp"} { // from zero, or a rate would miss the first
		redactions.WithLabelValues(door)
		for _, change := range []string{"new", "changed", "unchanged", "forgotten"} {
			sessions.WithLabelValues(door, change)
		}
	}
	return func(intake pipeline.Intake) {
		redactions.WithLabelValues(intake.Door).Add(float64(intake.Redactions))
		for change, count := range intake.Changes {
			sessions.WithLabelValues(intake.Door, change).Add(float64(count))
		}
	}
}

var databaseUp = describe("database_up", "Whether the store answered this scrape. At 0, the metrics that come from it are absent.")

type storeCollector struct {
	backend *web.Backend
	census  *censusCache
}

// Describe sends nothing, since what can be collected depends on the store.
func (*storeCollector) Describe(chan<- *prometheus.Desc) {}

func (c *storeCollector) Collect(metrics chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	out := sink(metrics)
	work, err := readWork(ctx, c.backend)
	if out.flag(databaseUp, err == nil); err != nil {
		c.backend.Log.Warn("can't read the store for a scrape", "error", err)
		return
	}
	work.report(out)
	if census := c.census.get(ctx); census != nil {
		census.report(out)
	}
}

func describe(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc(name, help, labels, nil)
}

// A sink takes the samples of one scrape.
type sink chan<- prometheus.Metric

func (s sink) gauge(desc *prometheus.Desc, value float64, labels ...string) {
	s <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, value, labels...)
}

func (s sink) count(desc *prometheus.Desc, n int, labels ...string) {
	s.gauge(desc, float64(n), labels...)
}

func (s sink) flag(desc *prometheus.Desc, isSet bool, labels ...string) {
	if isSet {
		s.gauge(desc, 1, labels...)
	} else {
		s.gauge(desc, 0, labels...)
	}
}

func (s sink) counter(desc *prometheus.Desc, total int64, labels ...string) {
	s <- prometheus.MustNewConstMetric(desc, prometheus.CounterValue, float64(total), labels...)
}
