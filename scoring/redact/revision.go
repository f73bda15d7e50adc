package redact

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"math"

	"github.com/vitals/vitals/scoring/session"
)

// revisionOf digests all of s but Source, the times and BadLines. Stored
// sessions are compared by it, so a change here makes every one look new.
func revisionOf(s *session.Session) string {
	sum := sha256.New()
	w := framer{bufio.NewWriter(sum)}

	w.strings(s.Agent, s.ID, s.ParentID, s.Model, s.Dir, s.Title)
	w.numbers(s.Tokens.Input, s.Tokens.Output, s.Tokens.CacheRead, s.Tokens.CacheWrite)
	if w.flag(s.CostUSD != nil); s.CostUSD != nil {
		w.numbers(int64(math.Float64bits(*s.CostUSD)))
	}
	for i := range s.Events {
		w.event(&s.Events[i])
	}
	_ = w.out.Flush()
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// A framer writes values so that no two sequences give the same bytes: a size
// comes before each string and list. Strings pass through a small buffer, and
// are never copied whole. Writing to a hash can't fail.
type framer struct{ out *bufio.Writer }

func (w framer) event(e *session.Event) {
	w.strings(e.ID, string(e.Kind), e.Text, string(e.Purpose), e.Tool, e.CallID, e.Resumes, string(e.Outcome))
	w.flag(e.Inherited)
	w.flag(e.Truncated)
	if w.flag(e.ExitCode != nil); e.ExitCode != nil {
		w.numbers(int64(*e.ExitCode))
	}
	w.numbers(int64(len(e.Args)), int64(len(e.Attachments)))
	for _, arg := range e.Args {
		w.strings(arg.Name, arg.Value)
		w.flag(arg.IsJSON)
	}
	for _, attachment := range e.Attachments {
		w.strings(attachment.Type)
		w.numbers(int64(attachment.Size))
	}
}

func (w framer) strings(values ...string) {
	for _, s := range values {
		w.numbers(int64(len(s)))
		_, _ = w.out.WriteString(s)
	}
}

func (w framer) numbers(values ...int64) {
	for _, n := range values {
		_, _ = w.out.Write(binary.AppendVarint(w.out.AvailableBuffer(), n))
	}
}

func (w framer) flag(set bool) {
	if set {
		w.numbers(1)
	} else {
		w.numbers(0)
	}
}
