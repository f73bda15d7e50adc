package store

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/vitals/vitals/internal/scored"
)

// Learnt returns the approved points of the signals that differ from their
// defaults, and the version of that state.
func (s *Store) Learnt(ctx context.Context) (points map[string]float64, version int64, err error) {
	return learnt(ctx, s.reader)
}

func learnt(ctx context.Context, db querier) (points map[string]float64, version int64, err error) {
	err = eachRow(ctx, db, `SELECT learnt, version FROM weights`, nil, func(rows *sql.Rows) error { return rows.Scan(fromJSON{&points}, &version) })
	if err != nil {
		return nil, 0, fmt.Errorf("read the weights: %w", err)
	}
	return points, version, nil
}

// WeightHistory returns the weights with every proposal and decision.
func (s *Store) WeightHistory(ctx context.Context) (*scored.WeightHistory, error) {
	return weightHistory(ctx, s.reader)
}

func weightHistory(ctx context.Context, db querier) (h *scored.WeightHistory, err error) {
	h = &scored.WeightHistory{}
	if h.Learnt, h.StateVersion, err = learnt(ctx, db); err != nil {
		return nil, err
	}
	err = eachRow(ctx, db, `SELECT id, status, digest, created_at, content FROM proposals ORDER BY id`, nil, func(rows *sql.Rows) error {
		var p scored.Proposal
		err := rows.Scan(&p.ID, &p.Status, &p.Digest, intoTime(&p.CreatedAt), fromJSON{&p.ProposalContent})
		h.Proposals = append(h.Proposals, p)
		return err
	})
	if err != nil {
		return nil, err
	}
	return h, eachRow(ctx, db, `SELECT version, proposal, action, decided_by, decided_at FROM decisions ORDER BY version`, nil, func(rows *sql.Rows) error {
		var d scored.Decision
		err := rows.Scan(&d.StateVersion, &d.Proposal, &d.Action, &d.By, intoTime(&d.At))
		h.Decisions = append(h.Decisions, d)
		return err
	})
}

// ChangeWeightHistory lets change work on the history while nobody else can,
// and saves what it leaves. change may add proposals and decisions, and set a
// proposal's status and the weights.
func (s *Store) ChangeWeightHistory(ctx context.Context, tx *sql.Tx, change func(*scored.WeightHistory) error) error {
	if err := s.engine.lockNames(ctx, tx, []string{"weights"}); err != nil {
		return err
	}
	h, err := weightHistory(ctx, tx)
	if err != nil {
		return err
	}
	if err := change(h); err != nil {
		return err
	}
	if err := saveWeightHistory(ctx, newBatchTx(tx), h); err != nil {
		return fmt.Errorf("save the weights: %w", err)
	}
	return nil
}

func saveWeightHistory(ctx context.Context, tx batchTx, h *scored.WeightHistory) error {
	for _, p := range h.Proposals {
		content, err := toJSON(p.ProposalContent)
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `
			INSERT INTO proposals (id, status, digest, created_at, content) VALUES ($1, $2, $3, $4, $5)
			ON CONFLICT (id) DO UPDATE SET status = $2 WHERE proposals.status <> $2`, p.ID, p.Status, p.Digest, p.CreatedAt.UnixMilli(), content)
		if err != nil {
			return err
		}
	}
	for _, d := range h.Decisions {
		_, err := tx.ExecContext(ctx, `
			INSERT INTO decisions (version, proposal, action, decided_by, decided_at) VALUES ($1, $2, $3, $4, $5) ON CONFLICT (version) DO NOTHING`,
			d.StateVersion, d.Proposal, d.Action, d.By, d.At.UnixMilli())
		if err != nil {
			return err
		}
	}
	points, err := toJSON(h.Learnt)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE weights SET version = $1, learnt = coalesce($2, '{}')`, h.StateVersion, points)
	return err
}

// Keys returns the key of every session, subagents' too.
func (s *Store) Keys(ctx context.Context, tx *sql.Tx) ([]string, error) {
	return column[string](ctx, tx, `SELECT key FROM sessions ORDER BY key`)
}
