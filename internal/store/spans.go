package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/vitals/vitals/scoring/redact"
)

// MaxSpanLinks is the most links that InSpanTx takes.
const MaxSpanLinks = maxListArgs

// A SpanPart is the spans of one session, or those that are in none.
type SpanPart struct {
	Name string
	// Texts has every string of the spans. Outline has only ids and numbers.
	Texts   *redact.Session
	Outline []byte
}

// A SpanBundle is the stored spans that some incoming ones are linked to.
type SpanBundle struct {
	// Members has the places of the incoming sets that belong to it.
	Members []int

	links []string
	// names has those of the stored bundles that it joins.
	names  []string
	stored map[string]storedPart
	// kept names the parts that it has after the delivery, and changed those to write.
	kept    map[string]bool
	changed []changedPart
}

type storedPart struct{ sessionKey, fingerprint string }

var errBundleMoved = errors.New("a bundle of spans has been joined to another")

// InSpanTx runs work in a transaction that has the bundles to itself. links has
// those of each incoming set.
func (s *Store) InSpanTx(ctx context.Context, links [][]string, work func(*sql.Tx, []*SpanBundle) error) error {
	all := slices.Concat(links...)
	bundleOf, err := bundlesOf(ctx, s.reader, all)
	for again := err == nil; again; again = errors.Is(err, errBundleMoved) {
		err = s.InTx(ctx, func(tx *sql.Tx) error {
			// A bundle is named for one of its links. All are locked at once, so no deadlock.
			locked := slices.AppendSeq(slices.Clone(all), maps.Values(bundleOf))
			if err := s.engine.lockNames(ctx, tx, locked); err != nil {
				return err
			}
			if bundleOf, err = bundlesOf(ctx, tx, all); err != nil {
				return err
			}
			for _, bundle := range bundleOf {
				if !slices.Contains(locked, bundle) {
					return errBundleMoved
				}
			}
			return work(tx, joinBundles(links, bundleOf))
		})
	}
	return err
}

func bundlesOf(ctx context.Context, db querier, links []string) (map[string]string, error) {
	var args params
	bundleOf := map[string]string{}
	query := `SELECT name, bundle FROM span_links WHERE name IN ` + addList(&args, links)
	return bundleOf, eachRow(ctx, db, query, args, func(rows *sql.Rows) error {
		var link, bundle string
		err := rows.Scan(&link, &bundle)
		bundleOf[link] = bundle
		return err
	})
}

// joinBundles puts together the sets that share a link or a stored bundle.
func joinBundles(links [][]string, bundleOf map[string]string) (bundles []*SpanBundle) {
	for member, own := range links {
		joined := &SpanBundle{Members: []int{member}, links: slices.Clone(own)}
		for _, link := range own {
			if name, stored := bundleOf[link]; stored {
				joined.names = append(joined.names, name)
			}
		}
		bundles = slices.DeleteFunc(bundles, func(b *SpanBundle) bool {
			if !overlap(b.links, joined.links) && !overlap(b.names, joined.names) {
				return false
			}
			joined.Members, joined.links, joined.names = append(joined.Members, b.Members...), append(joined.links, b.links...), append(joined.names, b.names...)
			return true
		})
		slices.Sort(joined.links)
		slices.Sort(joined.names)
		joined.links, joined.names = slices.Compact(joined.links), slices.Compact(joined.names)
		bundles = append(bundles, joined)
	}
	return bundles
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

// Load visits the bundle's parts, and returns the names of the forgotten ones.
func (b *SpanBundle) Load(ctx context.Context, tx *sql.Tx, visit func(SpanPart) error) (forgotten map[string]bool, err error) {
	b.stored, forgotten = map[string]storedPart{}, map[string]bool{}
	if len(b.names) == 0 {
		return forgotten, nil
	}
	var args params
	query := `SELECT name, coalesce(session_key, ''), fingerprint, texts, outline FROM span_parts WHERE bundle IN ` + addList(&args, b.names)
	err = eachRow(ctx, tx, query, args, func(rows *sql.Rows) (err error) {
		var part SpanPart
		var stored storedPart
		var texts, outline []byte
		if err := rows.Scan(&part.Name, &stored.sessionKey, &stored.fingerprint, &texts, &outline); err != nil {
			return err
		}
		if b.stored[part.Name] = stored; texts == nil {
			forgotten[part.Name] = true
			return nil
		}
		if part.Texts, err = unpack(texts); err != nil {
			return err
		}
		if part.Outline, err = decompress(outline); err != nil {
			return err
		}
		return visit(part)
	})
	if err != nil {
		return nil, fmt.Errorf("load spans: %w", err)
	}
	return forgotten, nil
}

// forgetSpans leaves of a session's spans only the name that keeps later ones out.
func forgetSpans(ctx context.Context, tx batchTx, key string) error {
	_, err := tx.ExecContext(ctx, `
		DELETE FROM span_parts WHERE session_key IS NULL AND texts IS NOT NULL
		AND bundle IN (SELECT bundle FROM span_parts WHERE session_key = $1)`, key)
	if err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `UPDATE span_parts SET session_key = NULL, fingerprint = '', texts = NULL, outline = NULL WHERE session_key = $1`, key)
	return err
}

// SweepSpans removes the spans that have come to no session, where nothing was
// added to their bundle since t.
func (s *Store) SweepSpans(ctx context.Context, t time.Time) error {
	_, err := s.writer.ExecContext(ctx, `
		DELETE FROM span_parts WHERE session_key IS NULL AND texts IS NOT NULL AND saved_at < $1
		AND NOT EXISTS (SELECT 1 FROM span_parts other WHERE other.bundle = span_parts.bundle AND other.session_key IS NOT NULL)`, t.UnixMilli())
	if err != nil {
		return err
	}
	_, err = s.writer.ExecContext(ctx, `
		DELETE FROM span_links WHERE seen_at < $1
		AND NOT EXISTS (SELECT 1 FROM span_parts WHERE bundle = span_links.bundle)`, t.UnixMilli())
	return err
}
