package doctor

import (
	"context"
	"fmt"
	"time"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
)

// A score job takes a worker well under a second.
const maxScoreWait = time.Minute

// checkStore also returns how the work stands, or nil where that can't be read.
func checkStore(ctx context.Context, settings *config.Settings) (hosts.Check, *pipeline.Status) {
	const name = "store"
	fail := func(err error) (hosts.Check, *pipeline.Status) {
		fix := "if no other program holds it and no newer vitals wrote it, restore it from a backup, or move it away and run \"vitals scan\""
		if settings.Database.URL != "" {
			fix = "check database.url, and that PostgreSQL runs and lets that user in"
		}
		return hosts.Fail(name, err.Error(), fix), nil
	}
	at := hosts.StoreLocation(settings)
	schema, err := store.Inspect(ctx, at)
	switch {
	case err != nil:
		return fail(err)
	case schema.Stored == 0:
		return hosts.Skip(name, "there is none yet; \"vitals scan\" creates it"), nil
	case !schema.IsCurrent:
		return hosts.Skip(name, schema.Store+" is an older version's; the next command that opens it brings it up to date"), nil
	}

	s, err := store.OpenExisting(ctx, at)
	if err != nil {
		return fail(err)
	}
	defer s.Close()
	sessions, status, err := survey(ctx, s, settings)
	if err != nil {
		return fail(fmt.Errorf("%s: %w", schema.Store, err))
	}
	return hosts.Pass(name, terminal.Count(sessions, "session")+" in "+schema.Store), status
}

func survey(ctx context.Context, s *store.Store, settings *config.Settings) (sessions int, _ *pipeline.Status, err error) {
	if err := s.CheckSoundness(ctx); err != nil {
		return 0, nil, err
	}
	overview, err := s.Overview(ctx, store.Filter{})
	if err != nil {
		return 0, nil, err
	}
	p, err := pipeline.New(s, settings)
	if err != nil {
		return 0, nil, err
	}
	defer p.Close()
	status, err := p.Status(ctx)
	return overview.Sessions, status, err
}

func checkQueue(status *pipeline.Status) hosts.Check {
	const name = "queue"
	if status == nil {
		return hosts.Skip(name, "it is in the store, which wasn't read")
	}
	for _, job := range status.FailedJobs {
		if time.Since(job.FailedAt) > recent {
			continue
		}
		detail := fmt.Sprintf("a %s job has failed %s: %s", job.Kind, terminal.Count(job.Attempts, "time"), job.Cause)
		if job.RetryAt != nil {
			return hosts.Warn(name, detail, "it will be tried again by the next scan or worker")
		}
		return hosts.Fail(name, detail, "deal with that cause, and run \"vitals scan\"")
	}
	unfinished := 0
	for _, queue := range status.Queues {
		unfinished += queue.Due + queue.Running + queue.Later
		if waited := time.Duration(queue.OldestDueSeconds) * time.Second; queue.Name == "score" && queue.Running == 0 && waited > maxScoreWait {
			return hosts.Fail(name, fmt.Sprintf("no worker has taken a score job that has been due for %v", waited), "vitals scan, or start vitals worker")
		}
	}
	return hosts.Pass(name, "holds "+terminal.Count(unfinished, "unfinished job"))
}
