package store

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring/redact"
)

// An Incoming is a session that is ready to be saved. Making one is the slow
// part of saving, and needs no transaction.
type Incoming struct {
	facts       scored.Facts
	lineage     lineage
	source      string
	activeAt    time.Time
	body        []byte
	tools, tags []string
	skills      []string
}

// A Provenance says where a session was read, and how.
type Provenance struct {
	// Origin names the session's place among the logs. It is empty for a stream.
	Origin string
	// Rules changes when the same log would be read or redacted differently.
	Rules string
	// SeenAt stands in for the session's time where it has none.
	SeenAt time.Time
	// Tags are added to the session's. They must have been redacted.
	Tags []string
}

// Prepare compresses a session.
func Prepare(redacted *redact.Session, from Provenance) (*Incoming, error) {
	if redacted.Content().Agent == scored.ReplayAgent {
		return nil, ErrReplay
	}
	body, err := pack(redacted)
	if err != nil {
		return nil, fmt.Errorf("compress the transcript: %w", err)
	}
	s := redacted.Content()
	in := &Incoming{facts: scored.FactsOf(redacted), source: s.Source, activeAt: from.SeenAt, body: body, tools: toolsOf(s), tags: from.Tags}
	in.skills = skillsOf(s)
	in.lineage = lineage{revision: redacted.Revision(), origin: from.Origin, rules: from.Rules, opening: openingOf(s), model: s.Model}
	in.lineage.outline, in.lineage.skeleton = outlineOf(s)
	if !s.Started.IsZero() {
		in.lineage.started, in.activeAt = s.Started.UnixMilli(), s.Ended
	}
	if now := time.Now(); in.activeAt.After(now.Add(day)) { // more than a time zone explains; it would stay the newest
		in.activeAt = now
	}
	return in, nil
}

// ID is the session's, as it is stored.
func (in *Incoming) ID() string { return in.facts.ID }

// Size is about the number of bytes that saving the session writes.
func (in *Incoming) Size() int { return len(in.body) }

func (in *Incoming) parentID() string {
	if in.facts.ParentID == nil {
		return ""
	}
	return *in.facts.ParentID
}

func (in *Incoming) name() string { return nameOf(in.facts.Agent, in.facts.ID, in.parentID()) }

// Change says what saving did to a session.
type Change int

// The changes.
const (
	Unchanged Change = iota
	Added
	Updated
	Forgotten // it was forgotten, and stays so; it has no key
)

// NeedsScore reports whether the stored session is now another than before.
func (c Change) NeedsScore() bool { return c == Added || c == Updated }

// Saved reports on one saved session.
type Saved struct {
	Key        string
	Change     Change
	IsSubagent bool
}

// MaxBatch is the most sessions that one transaction should save.
func (s *Store) MaxBatch() int { return s.engine.maxBatch() }

// Save stores each session unless the store has it, or a later state of it.
func (s *Store) Save(ctx context.Context, tx *sql.Tx, batch []*Incoming) ([]Saved, error) {
	names := make([]string, len(batch))
	for i, in := range batch {
		names[i] = in.name()
	}
	if err := s.engine.lockNames(ctx, tx, names); err != nil {
		return nil, err
	}
	ctx = s.forBatch(ctx)
	saved, prepared := make([]Saved, len(batch)), newBatchTx(tx)
	for i, in := range batch {
		key, change, err := save(ctx, prepared, in)
		if err == nil && change != Forgotten {
			err = cmp.Or(addFacets(ctx, prepared, key, tagFacet, in.tags), addFacets(ctx, prepared, key, skillFacet, in.skills))
		}
		if err != nil {
			return nil, fmt.Errorf("save session %s: %w", in.facts.ID, err)
		}
		saved[i] = Saved{Key: key, Change: change, IsSubagent: in.facts.ParentID != nil}
	}
	return saved, nil
}

func save(ctx context.Context, tx batchTx, in *Incoming) (key string, change Change, err error) {
	var keys []string
	closest, storedRules := unrelated, ""
	err = eachRow(ctx, tx, `
		SELECT s.key, s.agent, s.revision, coalesce(s.started_at, 0), s.model, t.origin, t.rules, t.opening, t.outline, t.skeleton
		FROM sessions s JOIN transcripts t ON t.session_key = s.key
		WHERE substr(s.id, 1, 8) = substr($1, 1, 8) AND s.id = $1 AND s.parent_id || '' = $2
		ORDER BY s.key`,
		[]any{in.facts.ID, in.parentID()},
		func(rows *sql.Rows) error {
			var candidate, agent string
			var l lineage
			err := rows.Scan(append([]any{&candidate, &agent}, l.fields()...)...)
			if kinOf(agent) != kinOf(in.facts.Agent) {
				return err
			}
			if relation := in.lineage.relationTo(l); relation > closest {
				key, closest, storedRules = candidate, relation, l.rules
			}
			keys = append(keys, candidate)
			return err
		})
	if err != nil {
		return "", 0, err
	}

	if closest > older && storedRules != in.lineage.rules {
		// What the judge said of another revision can quote what the new rules take out.
		_, err := tx.ExecContext(ctx, `DELETE FROM runs WHERE session_key = $1 AND run_mode <> 'deterministic' AND revision <> $2`, key, in.lineage.revision)
		if err != nil {
			return "", 0, err
		}
	}
	if closest == rewritten && storedRules == in.lineage.rules && len(in.tags) > 0 {
		// Another run has taken the place of the one that had these tags.
		if err := clearFacets(ctx, tx, key, tagFacet); err != nil {
			return "", 0, err
		}
	}
	switch closest {
	case same:
		return key, Unchanged, noteReading(ctx, tx, key, in)
	case older:
		return key, Unchanged, nil
	case continued, rewritten:
		return key, Updated, cmp.Or(write(ctx, tx, key, in), replaceTools(ctx, tx, key, in.tools), clearFacets(ctx, tx, key, skillFacet))
	}
	if forgotten, err := isForgotten(ctx, tx, in); forgotten || err != nil {
		return "", Forgotten, err
	}
	// Keys come from content, so that two stores agree on them.
	for key = digest(in.name(), in.lineage.opening); slices.Contains(keys, key); {
		key = digest(key, in.lineage.revision)
	}
	return key, Added, cmp.Or(write(ctx, tx, key, in), addFacets(ctx, tx, key, toolFacet, in.tools))
}

// noteReading keeps up with what the revision leaves out: corrupt lines, the
// rules, and where the log now is.
func noteReading(ctx context.Context, tx batchTx, key string, in *Incoming) error {
	_, err := tx.ExecContext(ctx, `UPDATE sessions SET bad_lines = $2 WHERE key = $1 AND bad_lines <> $2`, key, in.facts.Counts.BadLines)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE transcripts SET rules = $2 WHERE session_key = $1 AND rules <> $2`, key, in.lineage.rules)
	if err != nil || in.lineage.origin == "" {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE transcripts SET source = $2, origin = $3 WHERE session_key = $1 AND origin <> $3`,
		key, in.source, in.lineage.origin)
	return err
}

func write(ctx context.Context, tx batchTx, key string, in *Incoming) error {
	f, counts, tokens := &in.facts, in.facts.Counts, in.facts.Tokens
	_, err := tx.ExecContext(ctx, `
		INSERT INTO sessions (
			key, agent, id, parent_id, generation, revision, model, project, dir, title, active_at, started_at, ended_at,
			human_turns, tool_calls, failed_tool_calls, rejected_tool_calls, interrupts, bad_lines,
			input_tokens, output_tokens, cache_read_tokens, cache_write_tokens, cost_usd)
		VALUES ($1, $2, $3, $4, 1, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23)
		ON CONFLICT (key) DO UPDATE SET
			generation = sessions.generation + 1, agent = $2, revision = $5, model = $6, project = $7, dir = $8, title = $9,
			active_at = $10, started_at = $11, ended_at = $12,
			human_turns = $13, tool_calls = $14, failed_tool_calls = $15, rejected_tool_calls = $16, interrupts = $17, bad_lines = $18,
			input_tokens = $19, output_tokens = $20, cache_read_tokens = $21, cache_write_tokens = $22, cost_usd = $23`,
		key, f.Agent, f.ID, in.parentID(), f.Revision, f.Model, f.Project, f.Dir, f.Title,
		in.activeAt.UnixMilli(), toMillis(f.Started), toMillis(f.Ended),
		counts.HumanTurns, counts.ToolCalls, counts.FailedToolCalls, counts.RejectedToolCalls, counts.Interrupts, counts.BadLines,
		tokens.Input, tokens.Output, tokens.CacheRead, tokens.CacheWrite, f.CostUSD)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `
		INSERT INTO transcripts (session_key, source, origin, rules, opening, outline, skeleton, body)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (session_key) DO UPDATE SET source = $2, origin = $3, rules = $4, opening = $5, outline = $6, skeleton = $7, body = $8`,
		key, in.source, in.lineage.origin, in.lineage.rules, in.lineage.opening, in.lineage.outline, in.lineage.skeleton, in.body)
	return err
}
