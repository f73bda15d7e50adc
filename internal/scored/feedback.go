package scored

import (
	"cmp"
	"time"

	"github.com/vitals/vitals/scoring"
)

// A Verb is a person's answer about a session.
type Verb string

// The first two rate the analysis. The others say whether the problem was solved.
const (
	Useful    Verb = "useful"
	NotUseful Verb = "not-useful"
	Yes       Verb = "yes"
	No        Verb = "no"
)

// Verbs lists the verbs.
func Verbs() []Verb { return []Verb{Useful, NotUseful, Yes, No} }

// IsOutcome reports whether the verb says how the session ended.
func (v Verb) IsOutcome() bool { return v == Yes || v == No }

// A Rating is one person's answer to one question about a session.
type Rating struct {
	Verb Verb `json:"verb"`
	// Signal is set where one finding is rated.
	Signal  string    `json:"signal,omitzero"`
	Note    string    `json:"note,omitzero"`
	By      string    `json:"by"`
	RatedAt time.Time `json:"rated_at"`

	// Revision, Mode and Shown are what the person saw, without its texts.
	Revision string         `json:"revision"`
	Mode     Mode           `json:"run_mode"`
	Shown    scoring.Result `json:"shown"`

	// Stratum and Group come from a labels file.
	Stratum string `json:"stratum,omitzero"`
	Group   string `json:"group,omitzero"`
}

// Outcome returns the rating's verb if it is Yes or No, and else "".
func (r Rating) Outcome() Verb {
	if r.Verb.IsOutcome() {
		return r.Verb
	}
	return ""
}

// Majority returns Yes or No, as most ratings of this revision vote, or "" for a tie.
func Majority(ratings []Rating, revision string, vote func(Rating) Verb) Verb {
	votes := map[Verb]int{}
	for _, r := range ratings {
		if r.Revision == revision {
			votes[vote(r)]++
		}
	}
	return map[int]Verb{+1: Yes, -1: No}[cmp.Compare(votes[Yes], votes[No])]
}
