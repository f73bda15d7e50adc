package pipeline

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline/internal/discover"
	"github.com/vitals/vitals/scoring/redact"
)

// A ScanReport says what a scan did. New and Changed leave out subagents.
type ScanReport struct {
	Logs    Logs `json:"logs"`
	New     int  `json:"new"`
	Changed int  `json:"changed"`
	// Subagents counts the subagents' sessions that were new or changed.
	Subagents int `json:"subagents"`
	// Rescored counts unchanged sessions that another scorer or other weights had scored.
	Rescored int `json:"rescored"`
	// Forgotten counts the sessions that were left out because somebody had them forgotten.
	Forgotten int `json:"forgotten"`
}

// Scan stores and scores what is new or changed in the input, and returns
// when no job is due. It is safe to kill at any point, and to run twice at once.
func (p *Pipeline) Scan(ctx context.Context, in Input) (ScanReport, error) {
	var report ScanReport
	files := in.find(&report.Logs, append(p.store.Files(), p.settings.Root, p.settings.DemoDir())...)
	stamps := stamper{machine: machineName(), version: p.rules(), tags: p.redactAll(in.Tags)}
	var err error
	if len(in.Tags) == 0 {
		if files, err = p.changedOnly(ctx, files, &stamps, &report.Logs); err != nil {
			return report, err
		}
	}

	batch := ingestBatch{pipeline: p, report: &report}
	r := reading[*store.Incoming]{
		Input: &in, redactor: p.redactor, logs: &report.Logs, converter: stamps.preparer,
		take: func(session *store.Incoming) error { return batch.add(ctx, session) },
		finished: func(file discover.File, known bool) error {
			if file.RealPath == "" {
				return nil
			}
			return batch.stamp(ctx, stamps.id(file), stamps.of(file, known))
		},
	}
	if err := r.run(ctx, files); err != nil {
		return report, err
	}
	if err := batch.flush(ctx); err != nil {
		return report, err
	}
	report.Rescored, err = p.CatchUp(ctx)
	return report, err
}

// changedOnly drops the files that are as they were when they were last read.
func (p *Pipeline) changedOnly(ctx context.Context, files []discover.File, stamps *stamper, logs *Logs) ([]discover.File, error) {
	changed := files[:0]
	for chunk := range slices.Chunk(files, maxBatchStamps) {
		ids := make([]string, len(chunk))
		for i, file := range chunk {
			ids[i] = stamps.id(file)
		}
		saved, err := p.store.LogStamps(ctx, ids)
		if err != nil {
			return nil, fmt.Errorf("look up the logs that were read before: %w", err)
		}
		for i, file := range chunk {
			switch stamp := saved[ids[i]]; {
			case stamp == stamps.of(file, true):
				logs.Unchanged++
			case stamp == stamps.of(file, false) && !file.Named: // a named one is an error every time
				logs.Unknown++
			default:
				changed = append(changed, file)
			}
		}
	}
	return changed, nil
}

// A stamper names logs and their states for the store.
type stamper struct {
	// Machines that share a database can have different logs at one path.
	machine string
	// Other readers or redaction rules make another session of the same log.
	version string
	tags    []string
}

func machineName() string {
	name, _ := os.Hostname() // without one, the path alone will do
	// macOS changes the domain with the network.
	name, _, _ = strings.Cut(name, ".")
	return name
}

// id is a digest, because a path can hold a secret.
func (s *stamper) id(file discover.File) string {
	sum := sha256.Sum256([]byte(s.machine + "\x00" + file.RealPath))
	return fmt.Sprintf("%x", sum[:12])
}

func (s *stamper) of(file discover.File, known bool) string {
	return fmt.Sprint(file.Stamp, " ", s.version, " ", known)
}

// preparer returns the function that readies one file's sessions for the store.
func (s *stamper) preparer(file discover.File) func(*redact.Session) (*store.Incoming, error) {
	if file.RealPath == "" {
		return func(session *redact.Session) (*store.Incoming, error) {
			return store.Prepare(session, store.Provenance{Rules: s.version, SeenAt: time.Now(), Tags: s.tags})
		}
	}
	logID := s.id(file)
	occurrences := map[string]int{} // one file can use an id twice
	return func(session *redact.Session) (*store.Incoming, error) {
		id := session.Content().ID
		occurrences[id]++
		origin := fmt.Sprint(logID, "#", occurrences[id])
		return store.Prepare(session, store.Provenance{Origin: origin, Rules: s.version, SeenAt: file.ModTime, Tags: s.tags})
	}
}
