package pulse

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/pipeline/formats/unroll"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring/session"
)

const (
	manifestName   = "run-manifest.json"
	manifestSchema = 2
	sidecarSuffix  = ".score.json"
	maxJSONBytes   = 8 << 20
)

// A manifest says what is in the folder that "pulse bundle" makes.
type manifest struct {
	Schema int    `json:"artifact_schema"`
	Trace  string `json:"trace"`
	SHA256 string `json:"sha256"`
	// Sidecar is a file's name, or a sentence to say that there is none.
	Sidecar text `json:"sidecar"`
}

// A sidecar is the score that Pulse gave a trace.
type sidecar struct {
	SessionID string         `json:"session_id"`
	Score     *float64       `json:"score"`
	Penalty   *float64       `json:"penalty"`
	Signals   jsontext.Value `json:"signals"`
}

// points adds up the signals, unless some are listed without theirs.
func (s *sidecar) points() (sum float64, ok bool) {
	var signals []struct {
		Penalty *float64 `json:"penalty"`
	}
	if json.Unmarshal(s.Signals, &signals, lenient) != nil || signals == nil {
		return 0, false
	}
	for _, signal := range signals {
		if signal.Penalty == nil {
			return 0, false
		}
		sum += *signal.Penalty
	}
	return sum, true
}

// Verify checks a bundle, given its folder or its manifest, or a lone trace of
// unroll's. It reports false for a path that is none of these.
func Verify(ctx context.Context, path string) (v trace.Verification, ok bool) {
	if filepath.Base(path) == manifestName {
		return verifyBundle(ctx, filepath.Dir(path)), true
	}
	if _, err := os.Lstat(filepath.Join(path, manifestName)); err == nil {
		return verifyBundle(ctx, path), true
	}
	if !isUnrollTrace(path) {
		return v, false
	}
	_, v.Loads = load(ctx, path)
	v.HashMatches.Detail, v.ScoreReproduces.Detail = "a trace of unroll's pins no hash", "a trace of unroll's pins no score"
	return v, true
}

func isUnrollTrace(path string) bool {
	file, err := openRegular(path, os.Stat)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, 64<<10)) // an error comes again with the reading
	return unroll.Format.RecogniseText(head)
}

// openRegular refuses a pipe or a device, which might never end.
func openRegular(path string, stat func(string) (fs.FileInfo, error)) (*os.File, error) {
	info, err := stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is missing", filepath.Base(path))
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a plain file", filepath.Base(path))
	}
	return os.Open(path)
}

// openMember opens nothing outside the bundle, whatever its manifest names.
func openMember(dir, name string) (*os.File, error) {
	if name != filepath.Base(name) || !filepath.IsLocal(name) {
		return nil, fmt.Errorf("%s names %q, which is no file of the bundle", manifestName, name)
	}
	return openRegular(filepath.Join(dir, name), os.Lstat)
}

func readMember(dir, name string, into any) error {
	file, err := openMember(dir, name)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxJSONBytes+1))
	switch {
	case err != nil:
		return err
	case len(data) > maxJSONBytes:
		return fmt.Errorf("%s is longer than the limit of %d MiB", name, maxJSONBytes>>20)
	case json.Unmarshal([]byte(strings.TrimPrefix(string(data), "\ufeff")), into, lenient) != nil:
		return fmt.Errorf("%s is not the JSON that Pulse writes", name)
	}
	return nil
}

func verifyBundle(ctx context.Context, dir string) (v trace.Verification) {
	var m manifest
	if err := readMember(dir, manifestName, &m); err != nil {
		return trace.Unloadable(err)
	} else if m.Schema > manifestSchema {
		return trace.Unloadable(fmt.Errorf("the bundle has artifact_schema %d, and vitals knows up to %d", m.Schema, manifestSchema))
	}
	file, err := openMember(dir, m.Trace)
	if err != nil {
		return trace.Unloadable(err)
	}
	defer file.Close()

	s, loads := load(ctx, file.Name())
	return trace.Verification{Loads: loads, HashMatches: checkHash(file, m.SHA256), ScoreReproduces: checkScore(dir, string(m.Sidecar), s)}
}

func fact(holds bool, format string, args ...any) trace.Fact {
	return trace.Fact{Holds: &holds, Detail: fmt.Sprintf(format, args...)}
}

// load returns no session unless the fact holds.
func load(ctx context.Context, path string) (found *session.Session, _ trace.Fact) {
	if !isUnrollTrace(path) {
		return nil, fact(false, "%s is no trace of unroll's", filepath.Base(path))
	}
	report, err := formats.ReadFile(ctx, path, func(s *session.Session) error {
		found = s
		return nil
	})
	switch {
	case err != nil:
		return nil, fact(false, "%v", err)
	case report.BadLines > 0:
		return nil, fact(false, "line %d is corrupt", report.FirstBadLines[0])
	case found == nil:
		return nil, fact(false, "the trace holds no message")
	}
	return found, fact(true, "session %s of %s, as unroll traced it", found.ID, found.Agent)
}

func checkHash(file io.Reader, pinned string) trace.Fact {
	if pinned == "" {
		return trace.Fact{Detail: manifestName + " pins no hash"}
	}
	sum := sha256.New()
	if n, err := io.Copy(sum, io.LimitReader(file, maxLogBytes+1)); err != nil {
		return trace.Fact{Detail: err.Error()}
	} else if n > maxLogBytes {
		return trace.Fact{Detail: "the trace is too long"}
	}
	if !strings.EqualFold(fmt.Sprintf("%x", sum.Sum(nil)), pinned) {
		return fact(false, "the trace is not what it was when Pulse bundled it")
	}
	return fact(true, "sha256 %.12s…, which covers the trace and not its score", pinned)
}

// checkScore can find a pinned score wrong, and never right: only Pulse has its signals.
func checkScore(dir, name string, s *session.Session) trace.Fact {
	if !strings.HasSuffix(name, sidecarSuffix) {
		return trace.Fact{Detail: "the bundle pins no score"}
	}
	var pinned sidecar
	if err := readMember(dir, name, &pinned); err != nil {
		return fact(false, "%v", err)
	} else if pinned.Score == nil {
		return fact(false, "%s has no score", name)
	}
	sum, hasPoints := pinned.points()
	switch {
	case s != nil && pinned.SessionID != "" && pinned.SessionID != s.ID:
		return fact(false, "the pinned score is of session %s", pinned.SessionID)
	case pinned.Penalty != nil && hasPoints && math.Abs(min(*pinned.Penalty, 100)-min(sum, 100)) > 1e-6:
		return fact(false, "a penalty of %g is pinned, and its signals add up to %g", *pinned.Penalty, sum)
	case pinned.Penalty != nil && math.Abs(*pinned.Score-min(max(100-*pinned.Penalty, 0), 100)) > 0.5:
		return fact(false, "%g is pinned, which is not 100 less the pinned penalty of %g", *pinned.Score, *pinned.Penalty)
	}
	return trace.Fact{Detail: fmt.Sprintf("%g is from Pulse's scorer, which vitals doesn't have; that is no sign of damage", *pinned.Score)}
}
