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

// changedOnly drops the files that are as they were when they were last read.
func (p *Pipeline) changedOnly(ctx context.Context, files []discover.File, stamps *stamper, logs *Logs) ([]discover.File, error) {
	changed := files[:0]
	stamps.readBefore = map[string]bool{}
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
				if stamp != "" {
					stamps.readBefore[file.RealPath] = true
				}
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
	// readBefore has the real paths of the logs that have changed since they were read.
	readBefore map[string]bool
}

func machineName() string {
	name, _ := os.Hostname() // without one, the path alone will do
	// macOS changes the domain with the network.
	name, _, _ = strings.Cut(name, ".")
	return name
}

// id is a digest, because a path can hold a secret.
func (s *stamper) id(file discover.File) string { return digestOf(s.machine, file.RealPath) }

func digestOf(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:12])
}

func (s *stamper) of(file discover.File, known bool) string {
	return fmt.Sprint(file.Stamp, " ", s.version, " ", known)
}

// provenances returns the function that places each of one file's sessions, by its id.
func (s *stamper) provenances(file discover.File) func(id string) store.Provenance {
	if file.RealPath == "" {
		return func(string) store.Provenance {
			return store.Provenance{Rules: s.version, SeenAt: time.Now(), Tags: s.tags}
		}
	}
	logID := s.id(file)
	occurrences := map[string]int{} // one file can use an id twice
	return func(id string) store.Provenance {
		occurrences[id]++
		return store.Provenance{Origin: fmt.Sprint(logID, "#", occurrences[id]), Rules: s.version, SeenAt: file.ModTime, Tags: s.tags}
	}
}

// preparer returns the function that readies one file's sessions for the store.
func (s *stamper) preparer(file discover.File) func(*redact.Session) (*store.Incoming, error) {
	provenanceOf := s.provenances(file)
	return func(session *redact.Session) (*store.Incoming, error) {
		return store.Prepare(session, provenanceOf(session.Content().ID))
	}
}

// observer is a preparer that also observes the sessions that will likely need a
// score. In a log that was read before, such as a database, most won't.
func (s *stamper) observer(file discover.File) func(*redact.Session) (prepared, error) {
	prepare, isLikelyNew := s.preparer(file), true
	return func(session *redact.Session) (ready prepared, err error) {
		if ready.Incoming, err = prepare(session); err == nil && isLikelyNew {
			ready.observed = observe(session)
		}
		isLikelyNew = !s.readBefore[file.RealPath]
		return ready, err
	}
}
