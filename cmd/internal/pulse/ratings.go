package pulse

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/pipeline/formats/hermes"
)

// maxLogBytes is what the readers allow a line or a trace.
const maxLogBytes = 256 << 20

// Ratings are those of one place. Pulse keeps them inside the agent's own logs.
type Ratings struct {
	All []feedback.PulseRating
	// Database is Hermes' state.db, and Logs are Pi's: whichever held the ratings.
	Database string
	Logs     []string
}

// MayHoldRatings reports whether a file begins as a database or a session of Pi's does.
func MayHoldRatings(head []byte) bool {
	return isDatabase(head) || bytes.HasPrefix(bytes.ReplaceAll(head, []byte(" "), nil), []byte(`{"type":"session"`))
}

func isDatabase(head []byte) bool { return bytes.HasPrefix(head, []byte("SQLite format 3\x00")) }

// IsWeights reports whether a file begins as pulse_weights.json does.
func IsWeights(head []byte) bool {
	return bytes.HasPrefix(head, []byte("{")) && (bytes.Contains(head, []byte(`"not_useful"`)) || bytes.Contains(head, []byte(`"total_feedback"`)))
}

// ReadRatings takes a state.db or the Hermes home that has it, or else a
// session of Pi's or a folder of them.
func ReadRatings(ctx context.Context, path string) (*Ratings, error) {
	if _, err := os.Stat(filepath.Join(path, "state.db")); err == nil {
		path = filepath.Join(path, "state.db")
	}
	r := &Ratings{}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.IsDir() {
		return r, r.readFile(ctx, path)
	}
	return r, fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Ext(name) != ".jsonl" {
			return errors.Join(err, ctx.Err())
		}
		return r.readFile(ctx, filepath.Join(path, name))
	})
}

func (r *Ratings) readFile(ctx context.Context, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text := bufio.NewReader(file)
	if head, _ := text.Peek(16); isDatabase(head) { // an error comes again with the reading
		_ = file.Close() // closing any handle drops the process's locks on the file, so not later
		err = r.readDatabase(ctx, path)
	} else if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		err = errors.New("ratings can't be read from a compressed file; unpack it first")
	} else {
		err = r.readPiLog(path, text)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (r *Ratings) readDatabase(ctx context.Context, path string) error {
	r.Database = path
	rows, err := hermes.ReadPulseRows(ctx, path)
	for _, row := range rows {
		add := func(answer *bool, yes, no scored.Verb) {
			if answer == nil {
				return
			}
			rating := feedback.PulseRating{Agent: hermes.Format.Name, SessionID: row.SessionID, Verb: no, Analysed: row.RunAt, Score: row.Score}
			if *answer {
				rating.Verb = yes
			}
			r.All = append(r.All, rating)
		}
		add(row.Solved, scored.Yes, scored.No)
		add(row.Useful, scored.Useful, scored.NotUseful)
	}
	return err
}

// A piEntry is a line that Pulse's extension added to a session of Pi's.
type piEntry struct {
	Type string `json:"customType"`
	Data struct {
		// An analysis.
		SessionID string    `json:"sessionId"`
		LeafID    string    `json:"sourceEntryId"`
		At        time.Time `json:"timestamp"`
		Result    struct {
			Score float64 `json:"score"`
		} `json:"result"`

		// A rating.
		Of   string      `json:"analysisEntryId"`
		Verb scored.Verb `json:"kind"`
	} `json:"data"`
}

// readPiLog goes by the session that each analysis names, since a fork copies these lines.
func (r *Ratings) readPiLog(path string, text io.Reader) error {
	analyses := map[string]*piEntry{}
	before := len(r.All)
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxLogBytes)
	for lines.Scan() {
		if !bytes.Contains(lines.Bytes(), []byte(`"pulse:`)) {
			continue
		}
		e := &piEntry{}
		switch err := json.Unmarshal(lines.Bytes(), e, lenient); {
		case err != nil: // the scan of the log names its corrupt lines
		case e.Type == "pulse:analysis":
			analyses[e.Data.LeafID] = e
		case e.Type == "pulse:feedback" && analyses[e.Data.Of] != nil && slices.Contains(scored.Verbs(), e.Data.Verb):
			shown := analyses[e.Data.Of].Data
			r.All = append(r.All, feedback.PulseRating{Agent: "pi", SessionID: shown.SessionID, Verb: e.Data.Verb, Analysed: shown.At, Score: shown.Result.Score})
		}
	}
	if len(r.All) > before {
		r.Logs = append(r.Logs, path)
	}
	return lines.Err()
}
