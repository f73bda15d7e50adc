package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// A search reads the transcripts themselves. An index of their words would be
// larger than they are.
type search struct {
	text string // in lower case
	// clue is the longest part of text that JSON spells as it is. Most transcripts
	// lack it, and needn't be decoded.
	clue   []byte
	buffer []byte
}

func newSearch(text string) *search {
	wanted := &search{text: strings.ToLower(text)}
	for part := range strings.FieldsFuncSeq(wanted.text, func(r rune) bool { return r < ' ' || r == '"' || r == '\\' }) {
		if len(part) > len(wanted.clue) {
			wanted.clue = []byte(part)
		}
	}
	return wanted
}

func (s *Store) search(ctx context.Context, keys []string, text string, limit int) (found []string, err error) {
	wanted := newSearch(text)
	for _, key := range keys {
		if holds, err := s.holds(ctx, key, wanted); err != nil {
			return nil, err
		} else if !holds {
			continue
		}
		if found = append(found, key); len(found) == limit {
			break
		}
	}
	return found, nil
}

func (s *Store) holds(ctx context.Context, key string, wanted *search) (bool, error) {
	var body []byte
	err := s.reader.QueryRowContext(ctx, `SELECT body FROM transcripts WHERE session_key = $1`, key).Scan(&body)
	if errors.Is(err, sql.ErrNoRows) { // forgotten just now
		return false, nil
	} else if err != nil {
		return false, err
	}
	decompressor := decompressors.Get().(*zstd.Decoder)
	defer decompressors.Put(decompressor)
	if wanted.buffer, err = decompressor.DecodeAll(body, wanted.buffer[:0]); err != nil {
		return false, err
	}
	if !bytes.Contains(bytes.ToLower(wanted.buffer), wanted.clue) {
		return false, nil
	}
	redacted, err := redact.Decode(bytes.NewReader(wanted.buffer))
	return err == nil && wanted.isIn(redacted.Content()), err
}

func (wanted *search) isIn(s *session.Session) bool {
	holds := func(field string) bool { return strings.Contains(strings.ToLower(field), wanted.text) }
	return holds(s.Title) || slices.ContainsFunc(s.Events, func(e session.Event) bool {
		return holds(e.Text) || holds(e.Tool) || slices.ContainsFunc(e.Args, func(arg session.Arg) bool { return holds(arg.Value) })
	})
}
