package pipeline

import (
	"slices"
	"sync"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
)

// Another process can take the job, so what is never asked for must give way.
const keptBatches = 8

// An observed is the slow half of scoring, done while the session was in memory.
type observed struct {
	revision string
	scoring.Observation
}

// observe returns nil after a fault. The session is still stored, and its job
// meets the fault again and reports it.
func observe(session *redact.Session) *observed {
	defer recoverInto(new(error))
	return &observed{session.Revision(), scoring.Observe(session, nil)}
}

// observations hands those from a scan to the score jobs in its process, which
// then needn't load the transcripts. A job that finds none loses only time.
type observations struct {
	mutex   sync.Mutex
	batches []map[string]*observed // by key
}

func (o *observations) keep(batch map[string]*observed) {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.batches = append(o.batches, batch); len(o.batches) > keptBatches {
		o.batches = slices.Delete(o.batches, 0, 1)
	}
}

// take returns nil unless this very revision was observed.
func (o *observations) take(head store.Head) *observed {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	for _, batch := range o.batches {
		if found := batch[head.Key]; found != nil && found.revision == head.Revision {
			delete(batch, head.Key)
			return found
		}
	}
	return nil
}
