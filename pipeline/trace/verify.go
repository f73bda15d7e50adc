package trace

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/pipeline/internal/tracefile"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
)

// A Fact is one thing that was, or couldn't be, checked.
type Fact struct {
	// Holds is nil where it couldn't be checked.
	Holds *bool
	// Detail can quote the file, and has not been redacted.
	Detail string
}

func checked(holds bool, format string, args ...any) Fact {
	return Fact{&holds, fmt.Sprintf(format, args...)}
}

// A Verification keeps its facts apart, since each has other causes.
type Verification struct {
	Loads, HashMatches, ScoreReproduces Fact
	// SHA256 is the pinned hash, if the file has one.
	SHA256 string
}

// OK reports whether every fact was checked, and holds.
func (v Verification) OK() bool {
	return !slices.ContainsFunc([]Fact{v.Loads, v.HashMatches, v.ScoreReproduces}, func(f Fact) bool { return f.Holds == nil || !*f.Holds })
}

// Unloadable is the verification of a file that didn't load.
func Unloadable(cause error) Verification {
	unchecked := Fact{Detail: "the trace doesn't load"}
	return Verification{Loads: checked(false, "%v", cause), HashMatches: unchecked, ScoreReproduces: unchecked}
}

// Verify checks a trace by itself: no setting of this machine has a say.
func Verify(file io.Reader) (v Verification) {
	text, err := readText(file)
	if errors.Is(err, ErrNotTrace) {
		return Unloadable(fmt.Errorf(`%w; "vitals bundle" makes one of a log`, err))
	} else if err != nil {
		return Unloadable(err)
	}
	hash, err := tracefile.PinnedHash(text)
	if err != nil {
		return Unloadable(err)
	}
	if content, err := tracefile.Decode(text); err != nil {
		v = Unloadable(err)
	} else {
		v.Loads, v.ScoreReproduces = checked(true, "%s", describe(content)), checkScores(content)
	}
	v.SHA256, v.HashMatches = hash, checkHash(text, hash)
	return v
}

func describe(c *tracefile.Content) string {
	s := c.Parts[0].Session
	text := fmt.Sprintf("session %s of %s", s.ID, s.Agent)
	switch subagents := len(c.Parts) - 1; subagents {
	case 0:
		return text
	case 1:
		return text + ", with 1 subagent"
	default:
		return fmt.Sprintf("%s, with %d subagents", text, subagents)
	}
}

func checkHash(text []byte, hash string) Fact {
	switch tracefile.Check(text, hash) {
	case tracefile.Intact:
		return checked(true, "sha256 %.12s…", hash)
	case tracefile.Reformatted:
		return checked(true, "sha256 %.12s…, once a formatter's spacing is undone", hash)
	case tracefile.Respelled:
		return checked(false, `only spaces or escapes differ, and no value does; "vitals bundle FILE" restores them`)
	}
	return checked(false, "the content is not what it was when the trace was written")
}

func checkScores(c *tracefile.Content) Fact {
	for _, part := range c.Parts {
		if pinned := part.Score.Scorer; pinned != scoring.Version {
			return Fact{Detail: fmt.Sprintf("the trace is from scorer version %s, and this vitals has version %s; that is no sign of damage", pinned, scoring.Version)}
		}
	}
	for i, part := range c.Parts {
		s, err := asWritten(part)
		if err != nil {
			return Fact{Detail: err.Error()}
		}
		problem := scoreProblem(part.Score, scoring.Score(s, c.Weights, part.Verdict))
		switch {
		case problem != "" && i > 0:
			return checked(false, "subagent %s: %s", part.Session.ID, problem)
		case problem != "":
			return checked(false, "%s", problem)
		}
	}
	return checked(true, "%s, by scorer version %s", scoreText(c.Parts[0].Score), scoring.Version)
}

// asWritten takes the file's word that it is redacted, since other rules could
// change the score. Nothing but numbers comes of it.
func asWritten(part tracefile.Part) (*redact.Session, error) {
	encoded, err := json.Marshal(map[string]any{"session": part.Session})
	if err != nil {
		return nil, err
	}
	return redact.Decode(bytes.NewBuffer(encoded))
}

// scoreProblem leaves the wording of findings aside, which can change within a scorer's version.
func scoreProblem(pinned, now scoring.Result) string {
	sameScore := pinned.Band == now.Band && (pinned.Score == nil) == (now.Score == nil) && (now.Score == nil || *pinned.Score == *now.Score)
	switch {
	case !sameScore:
		return fmt.Sprintf("%s is pinned, and the content gives %s", scoreText(pinned), scoreText(now))
	case !slices.EqualFunc(pinned.Findings, now.Findings, func(a, b scoring.Finding) bool { return a.Signal == b.Signal && a.Points == b.Points }):
		return "the score is the same, but its findings are not the pinned ones"
	}
	return ""
}

func scoreText(r scoring.Result) string {
	if r.Score == nil {
		return "no score"
	}
	return fmt.Sprintf("%.1f %s", *r.Score, r.Band)
}
