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
	return restfulListener{d.Driver.GetListener(params)}
}

type restfulListener struct{ riverdriver.Listener }

func (l restfulListener) WaitForNotification(ctx context.Context) (*riverdriver.Notification, error) {
	const alert, glance, rest = 2 * time.Second, 40 * time.Millisecond, 250 * time.Millisecond
	for patience := alert; ; patience = glance {
		looking, cancel := context.WithTimeout(ctx, patience)
		notification, err := l.Listener.WaitForNotification(looking)
		gaveUp := err != nil && looking.Err() != nil
		if cancel(); !gaveUp {
			return notification, err
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(rest):
		}
	}
}
