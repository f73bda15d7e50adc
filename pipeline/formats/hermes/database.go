package hermes

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/sqlitefile"
)

func readDatabase(ctx context.Context, path string, emit logfile.Emit, unknown func(string)) error {
	return readChains(ctx, path, func(db *database) ([]chain, error) {
		db.unknown = unknown
		return db.chains(ctx)
	}, emit)
}

// readChains emits the sessions of the chains that pick returns. It holds one
// chain in memory at a time, and no transaction while emit runs: an open one
// would keep Hermes from trimming its write-ahead log.
func readChains(ctx context.Context, path string, pick func(*database) ([]chain, error), emit logfile.Emit) error {
	db, err := open(ctx, path)
	if err != nil {
		return withHint(err)
	}
	defer db.Close()
	chains, err := pick(db)
	if err != nil {
		return fmt.Errorf("list sessions: %w", withHint(err))
	}

	var damage error // a damaged page costs only the sessions on it
	for _, c := range chains {
		records, err := db.records(ctx, c.ids)
		if err = cmp.Or(db.CheckUnchanged(), err); err != nil {
			if err = fmt.Errorf("session %q: %w", c.ids[0], withHint(err)); !sqlitefile.IsDamage(err) {
				return err
			}
			damage = cmp.Or(damage, err)
		} else if s := assemble(records, c.parentID); s != nil {
			if err := emit(s); err != nil {
				return err
			}
		}
	}
	return damage
}

func (h *header) columns(modelConfig *string) []column {
	return []column{
		{"id", &h.ID}, {"source", &h.Source}, {"parent_session_id", &h.ParentID}, {"model_config", modelConfig},
		{"started_at", &h.Started.At}, {"ended_at", &h.Ended.At}, {"end_reason", &h.EndReason},
	}
}

func (db *database) chains(ctx context.Context) ([]chain, error) {
	var (
		headers     []header
		h           header
		modelConfig string
	)
	query, targets := db.selection("sessions", h.columns(&modelConfig))
	err := sqlitefile.EachRow(ctx, db, query, nil, targets, func() {
		h.Origin = parseOrigin(modelConfig)
		headers = append(headers, h)
	})
	return chainsOf(headers), err
}

// records reads a chain as it was at one moment.
func (db *database) records(ctx context.Context, ids []string) ([]*record, error) {
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()

	var records []*record
	for _, id := range ids {
		r, err := db.record(ctx, tx, id)
		if err != nil {
			return nil, err
		}
		if r != nil {
			records = append(records, r)
		}
	}
	return records, nil
}

// record returns nil for a session that was deleted since it was listed.
func (db *database) record(ctx context.Context, tx *sql.Tx, id string) (*record, error) {
	var (
		r                       record
		modelConfig, promptHash string
		found                   bool
	)
	query, targets := db.selection("sessions", append(r.columns(&modelConfig), []column{
		{"model", &r.Model}, {"cwd", &r.Dir}, {"title", &r.Title},
		{"system_prompt", &r.SystemPrompt}, {"system_prompt_hash", &promptHash},
		{"input_tokens", &r.Input}, {"output_tokens", &r.Output},
		{"cache_read_tokens", &r.CacheRead}, {"cache_write_tokens", &r.CacheWrite},
		{"actual_cost_usd", &r.ActualCost}, {"estimated_cost_usd", &r.EstimatedCost}, {"cost_status", &r.CostStatus},
	}...))
	if err := sqlitefile.EachRow(ctx, tx, query+" WHERE id = ?", []any{id}, targets, func() { found = true }); err != nil || !found {
		return nil, err
	}
	r.Origin = parseOrigin(modelConfig)

	if promptHash != "" && db.schema["system_prompts.hash"] {
		query, targets := db.selection("system_prompts", []column{{"prompt", &r.SystemPrompt}})
		if err := sqlitefile.EachRow(ctx, tx, query+" WHERE hash = ?", []any{promptHash}, targets, func() {}); err != nil {
			return nil, err
		}
	}
	var err error
	r.Messages, err = db.messages(ctx, tx, id)
	return &r, err
}

func (db *database) messages(ctx context.Context, tx *sql.Tx, sessionID string) ([]message, error) {
	var (
		messages           []message
		row                message
		content, toolCalls string
		active, compacted  int
	)
	query, targets := db.selection("messages", []column{
		{"id", &row.rowID}, {"role", &row.Role}, {"content", &content}, {"timestamp", &row.Time.At},
		{"tool_calls", &toolCalls}, {"tool_call_id", (*string)(&row.ToolCallID)}, {"finish_reason", &row.FinishReason},
		{"display_kind", &row.DisplayKind}, {"observed", &row.Observed}, {"active", &active}, {"compacted", &compacted},
	})
	err := sqlitefile.EachRow(ctx, tx, query+" WHERE session_id = ?", []any{sessionID}, targets, func() {
		m := row
		m.Content = parseContent(content)
		m.compacted = compacted != 0
		if db.unknown != nil && !m.isKnown() {
			db.unknown(m.Role)
		}
		m.undone = db.schema["messages.active"] && active == 0 && !m.compacted
		if toolCalls != "" && logfile.Unmarshal([]byte(toolCalls), &m.ToolCalls) != nil {
			m.ToolCalls, m.damaged = nil, true
		}
		messages = append(messages, m)
	})
	// The index is by time. ORDER BY would spill a long transcript, unredacted,
	// into a temporary file.
	slices.SortFunc(messages, func(a, b message) int { return cmp.Compare(a.rowID, b.rowID) })
	return messages, err
}
