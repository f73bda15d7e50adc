package store

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/verdict"
)

// A larger window finds little more, and every core keeps one in memory.
const compressionWindow = 512 << 10

var (
	compressors = sync.Pool{New: func() any {
		return must(zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1),
			zstd.WithWindowSize(compressionWindow), zstd.WithLowerEncoderMem(true)))
	}}
	decompressors = sync.Pool{New: func() any { return must(zstd.NewReader(nil, zstd.WithDecoderConcurrency(1))) }}
)

// must is for constructors that fail only on invalid options.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pack(s *redact.Session) ([]byte, error) {
	compressor := compressors.Get().(*zstd.Encoder)
	defer compressors.Put(compressor)
	var body bytes.Buffer
	compressor.Reset(&body)
	err := errors.Join(s.Encode(compressor), compressor.Close())
	return body.Bytes(), err
}

func unpack(body []byte) (*redact.Session, error) {
	decompressor := decompressors.Get().(*zstd.Decoder)
	defer decompressors.Put(decompressor)
	if err := decompressor.Reset(bytes.NewReader(body)); err != nil {
		return nil, err
	}
	return redact.Decode(decompressor)
}

// A Transcript is the current revision of a stored session.
type Transcript struct {
	Key string
	*redact.Session

	// Verdict is the judge's on this revision, or nil. Judge says who gave it.
	Verdict verdict.Verdict
	Judge   JudgeVersion

	generation, judgedAt int64
}

// Transcript loads a session's events. It returns ErrNotFound for a key that
// names none.
func (s *Store) Transcript(ctx context.Context, key string) (*Transcript, error) {
	t := &Transcript{Key: key}
	var body []byte
	err := s.reader.QueryRowContext(ctx, `
		SELECT s.generation, t.body, r.verdict, coalesce(r.judge_model, ''), coalesce(r.prompt_version, ''), coalesce(r.finished_at, 0)
		FROM sessions s JOIN transcripts t ON t.session_key = s.key
		LEFT JOIN runs r ON r.session_key = s.key AND r.run_mode = 'deep_success' AND r.revision = s.revision
		WHERE s.key = $1`,
		key).Scan(&t.generation, &body, fromJSON{&t.Verdict}, &t.Judge.Model, &t.Judge.Prompt, &t.judgedAt)
	if err == nil {
		t.Session, err = unpack(body)
	}
	if err != nil {
		return nil, fmt.Errorf("load session %s: %w", key, orNotFound(err))
	}
	return t, nil
}

// A Head says which revision of a session is the current one.
type Head struct {
	Key, Revision string
	// IsJudged is set where that revision has a verdict.
	IsJudged bool

	generation int64
}

// Heads returns those of the sessions that are stored, in no set order.
func (s *Store) Heads(ctx context.Context, keys []string) (heads []Head, err error) {
	for chunk := range slices.Chunk(keys, maxListArgs) {
		var p params
		query := `
			SELECT s.key, s.revision, s.generation, r.session_key IS NOT NULL FROM sessions s
			LEFT JOIN runs r ON r.session_key = s.key AND r.run_mode = 'deep_success' AND r.revision = s.revision
			WHERE s.key IN ` + addList(&p, chunk)
		err := eachRow(ctx, s.reader, query, p, func(rows *sql.Rows) error {
			var h Head
			err := rows.Scan(&h.Key, &h.Revision, &h.generation, &h.IsJudged)
			heads = append(heads, h)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("look up the sessions' revisions: %w", err)
		}
	}
	return heads, nil
}
