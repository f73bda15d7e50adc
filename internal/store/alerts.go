package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"fmt"
	"strings"
	"time"
)

// A Notice is what an alert says. It holds figures and names, and no text of a session.
type Notice struct {
	Title string `json:"title"`
	Text  string `json:"text"`
	// Command is the one that shows more.
	Command string             `json:"command"`
	Figures map[string]float64 `json:"figures"`
}

// An Alert tells of one incident.
type Alert struct {
	ID       string    `json:"id"`
	Kind     string    `json:"kind"`
	RaisedAt time.Time `json:"raised_at"`
	Notice
}

// A Delivery says how far an alert has come.
type Delivery string

// The deliveries.
const (
	Pending     Delivery = "pending"
	Delivered   Delivery = "delivered"
	Undelivered Delivery = "failed"
)

// Deliveries lists them.
func Deliveries() []Delivery { return []Delivery{Pending, Delivered, Undelivered} }

// An AlertRecord is an alert with what became of it.
type AlertRecord struct {
	Alert
	Delivery Delivery `json:"delivery"`
	Attempts int      `json:"attempts"`
	// Cause says why the last attempt failed, or is "".
	Cause string `json:"cause"`
}

// An Incident is trouble that a check has found.
type Incident struct {
	Kind string
	// Subject tells the incidents of one kind apart. Only a digest of it is stored.
	Subject string
	Notice  Notice
}

// RaiseAlert returns the id of a new alert for an incident. It returns "" if the
// incident is open already, or if its kind has had perDay alerts in the last day.
func (s *Store) RaiseAlert(ctx context.Context, tx *sql.Tx, in Incident, now time.Time, perDay int) (id string, err error) {
	if err := s.engine.lockNames(ctx, tx, []string{"alerts"}); err != nil {
		return "", err
	}
	subject := digest(in.Subject)
	open, err := column[string](ctx, tx, `UPDATE alerts SET seen_at = $3 WHERE kind = $1 AND subject = $2 AND ended_at IS NULL RETURNING id`,
		in.Kind, subject, now.UnixMilli())
	if err != nil || len(open) > 0 {
		return "", err
	}
	latest, err := column[string](ctx, tx, `SELECT id FROM alerts WHERE kind = $1 AND raised_at > $2`, in.Kind, now.Add(-day).UnixMilli())
	if err != nil || len(latest) >= perDay {
		return "", err
	}
	content, err := toJSON(in.Notice)
	if err != nil {
		return "", err
	}
	id = NewAlertID()
	_, err = tx.ExecContext(ctx, `
		INSERT INTO alerts (id, kind, subject, content, raised_at, seen_at, delivery, attempts, cause) VALUES ($1, $2, $3, $4, $5, $5, $6, 0, '')`,
		id, in.Kind, subject, content, now.UnixMilli(), Pending)
	return id, err
}

// NewAlertID returns an id that no other store gives either.
func NewAlertID() string { return strings.ToLower(rand.Text()) }

// EndIncidents ends those of a kind that were last seen before a time, so that
// the same trouble raises a new alert.
func (s *Store) EndIncidents(ctx context.Context, kind string, seenBefore time.Time) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE alerts SET ended_at = seen_at WHERE kind = $1 AND ended_at IS NULL AND seen_at < $2`, kind, seenBefore.UnixMilli())
	return err
}

// PruneAlerts deletes those whose trouble was last seen before a time.
func (s *Store) PruneAlerts(ctx context.Context, seenBefore time.Time) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM alerts WHERE seen_at < $1`, seenBefore.UnixMilli())
	return err
}

// NoteDelivery records an attempt.
func (s *Store) NoteDelivery(ctx context.Context, id string, delivery Delivery, cause string) error {
	_, err := s.writer.ExecContext(ctx, `UPDATE alerts SET delivery = $2, cause = $3, attempts = attempts + 1 WHERE id = $1`, id, delivery, cause)
	return err
}

// Alerts returns the latest alerts, the newest first.
func (s *Store) Alerts(ctx context.Context, limit int) ([]AlertRecord, error) {
	return s.alerts(ctx, `ORDER BY raised_at DESC, kind, id LIMIT $1`, limit)
}

// Alert returns one alert, or ErrNotFound.
func (s *Store) Alert(ctx context.Context, id string) (*AlertRecord, error) {
	found, err := s.alerts(ctx, `WHERE id = $1`, id)
	if err != nil {
		return nil, err
	} else if len(found) == 0 {
		return nil, ErrNotFound
	}
	return &found[0], nil
}

func (s *Store) alerts(ctx context.Context, clause string, arg any) (all []AlertRecord, err error) {
	err = eachRow(ctx, s.reader, `SELECT id, kind, raised_at, content, delivery, attempts, cause FROM alerts `+clause, []any{arg}, func(rows *sql.Rows) error {
		var a AlertRecord
		err := rows.Scan(&a.ID, &a.Kind, intoTime(&a.RaisedAt), fromJSON{&a.Notice}, &a.Delivery, &a.Attempts, &a.Cause)
		all = append(all, a)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("read the alerts: %w", err)
	}
	return all, nil
}

// CountAlerts counts the alerts that were raised since a time.
func (s *Store) CountAlerts(ctx context.Context, since time.Time) (map[Delivery]int, error) {
	return countsBy[Delivery](ctx, s.reader, `SELECT delivery, count(*) FROM alerts WHERE raised_at >= $1 GROUP BY 1`, since.UnixMilli())
}
