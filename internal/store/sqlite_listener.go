package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/riverqueue/river/riverdriver"
)

// On SQLite, River learns of new jobs by asking every 50 ms, which alone takes a
// percent of a core. A restfulDriver asks less often once nothing has come for a while.
type restfulDriver struct{ riverdriver.Driver[*sql.Tx] }

func (d restfulDriver) GetListener(params *riverdriver.GetListenenerParams) riverdriver.Listener {
	return &restfulListener{Listener: d.Driver.GetListener(params), heardAt: time.Now()}
}

type restfulListener struct {
	riverdriver.Listener
	// heardAt outlasts a wait, since River starts a new one every few seconds.
	heardAt time.Time
}

func (l *restfulListener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	const alert, glance, rest = 2 * time.Second, 40 * time.Millisecond, 400 * time.Millisecond
	for {
		looking, cancel := context.WithTimeout(ctx, max(alert-time.Since(l.heardAt), glance))
		notification, err := l.Listener.WaitForNotification(looking)
		gaveUp := err != nil && looking.Err() != nil
		if cancel(); !gaveUp {
			l.heardAt = time.Now()
			return notification, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(rest):
		}
	}
}
