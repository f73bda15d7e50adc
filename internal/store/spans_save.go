package store

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/vitals/vitals/scoring/redact"
)

type changedPart struct {
	name, fingerprint string
	texts, outline    []byte
	formerly          []string
	incoming          *Incoming // nil for the spans of no session
	saved             Saved
}

// Keep gives the loaded bundle a part, with its session if it has one. formerly
// names the parts that its spans were in. Keep returns what must be saved of
// the session, which is nil if nothing has changed.
func (b *SpanBundle) Keep(part SpanPart, formerly []string, s *redact.Session, rules string) (_ *Incoming, err error) {
	if b.kept == nil {
		b.kept = map[string]bool{}
	}
	b.kept[part.Name] = true
	c := changedPart{name: part.Name, formerly: formerly, fingerprint: digest(part.Texts.Revision(), string(part.Outline))}
	if s != nil {
		c.fingerprint = digest(c.fingerprint, s.Revision())
	}
	if c.fingerprint == b.stored[part.Name].fingerprint {
		return nil, nil
	}
	if c.texts, err = pack(part.Texts); err != nil {
		return nil, err
	}
	if c.outline = compress(part.Outline); s != nil {
		if c.incoming, err = Prepare(s, Provenance{Origin: spanOrigin + part.Name, Rules: rules, SeenAt: time.Now()}); err != nil {
			return nil, err
		}
		c.incoming.lineage.opening = part.Name // it makes the key, and a late span can bring another first request
	}
	b.changed = append(b.changed, c)
	return c.incoming, nil
}

func compress(data []byte) []byte {
	compressor := compressors.Get().(*zstd.Encoder)
	defer compressors.Put(compressor)
	return compressor.EncodeAll(data, nil)
}

func decompress(data []byte) ([]byte, error) {
	decompressor := decompressors.Get().(*zstd.Decoder)
	defer decompressors.Put(decompressor)
	return decompressor.DecodeAll(data, nil)
}

// SaveSpans writes what the bundles were given to keep, and removes their other
// parts. saved reports on the sessions that Keep returned, in their order.
func (s *Store) SaveSpans(ctx context.Context, sqlTx *sql.Tx, bundles []*SpanBundle, saved []Saved) error {
	tx := newBatchTx(sqlTx)
	heirs := map[string]string{}
	for _, b := range bundles {
		for i := range b.changed {
			if c := &b.changed[i]; c.incoming != nil {
				c.saved, saved = saved[0], saved[1:]
			}
		}
		if err := b.save(ctx, tx); err != nil {
			return fmt.Errorf("save spans: %w", err)
		}
		b.findHeirs(heirs)
	}
	for _, key := range slices.Sorted(maps.Keys(heirs)) { // in the order of a score job, so no deadlock
		if err := retire(ctx, tx, key, heirs[key]); err != nil {
			return fmt.Errorf("remove a session that spans have left: %w", err)
		}
	}
	return nil
}

func (b *SpanBundle) save(ctx context.Context, tx batchTx) (err error) {
	exec := func(query string, args ...any) {
		if err == nil {
			_, err = tx.ExecContext(ctx, query, args...)
		}
	}
	bundle, now := slices.Concat(b.names, b.links)[0], time.Now().UnixMilli()
	for _, old := range b.names {
		if old != bundle {
			exec(`UPDATE span_links SET bundle = $1 WHERE bundle = $2`, bundle, old)
			exec(`UPDATE span_parts SET bundle = $1 WHERE bundle = $2`, bundle, old)
		}
	}
	for _, link := range b.links {
		exec(`INSERT INTO span_links (name, bundle, seen_at) VALUES ($1, $2, $3) ON CONFLICT (name) DO UPDATE SET seen_at = $3`, link, bundle, now)
	}
	for name := range b.stored {
		if !b.kept[name] {
			exec(`DELETE FROM span_parts WHERE bundle = $1 AND name = $2 AND texts IS NOT NULL`, bundle, name)
		}
	}
	for _, c := range b.changed {
		var texts, outline any = c.texts, c.outline
		if c.saved.Change == Forgotten {
			c.fingerprint, texts, outline = "", nil, nil
		}
		exec(`
			INSERT INTO span_parts (bundle, name, session_key, fingerprint, saved_at, texts, outline)
			VALUES ($1, $2, nullif($3, ''), $4, $5, $6, $7)
			ON CONFLICT (bundle, name) DO UPDATE SET session_key = nullif($3, ''), fingerprint = $4, saved_at = $5, texts = $6, outline = $7`,
			bundle, c.name, c.saved.Key, c.fingerprint, now, texts, outline)
	}
	return err
}

// findHeirs notes each session that is no more, with the key of the one that
// has its spans now, or none. That happens when a late span brings the
// conversation's id or the agent's name.
func (b *SpanBundle) findHeirs(heirs map[string]string) {
	keys, movedTo := map[string]string{}, map[string]string{}
	for name := range b.kept {
		keys[name] = b.stored[name].sessionKey
	}
	for _, c := range b.changed {
		keys[c.name] = c.saved.Key
		for _, name := range c.formerly {
			if movedTo[name] == "" || name == c.name {
				movedTo[name] = c.saved.Key
			}
		}
	}
	for name, stored := range b.stored {
		if stored.sessionKey != "" && stored.sessionKey != keys[name] {
			heirs[stored.sessionKey] = movedTo[name]
		}
	}
}

// retire hands a session's ratings on, and removes it unless a log has since been read into it.
func retire(ctx context.Context, tx batchTx, key, heir string) error {
	fromSpans, err := column[string](ctx, tx, `SELECT session_key FROM transcripts WHERE session_key = $1 AND origin LIKE $2`, key, spanOrigin+"%")
	if err != nil || len(fromSpans) == 0 {
		return err
	}
	if heir != "" {
		_, err := tx.ExecContext(ctx, `
			UPDATE feedback SET session_key = $2 WHERE session_key = $1 AND NOT EXISTS (
				SELECT 1 FROM feedback has WHERE has.session_key = $2
				AND has.rater = feedback.rater AND has.question = feedback.question AND has.signal = feedback.signal)`, key, heir)
		if err != nil {
			return err
		}
	}
	_, err = tx.ExecContext(ctx, `DELETE FROM sessions WHERE key = $1`, key)
	return err
}
