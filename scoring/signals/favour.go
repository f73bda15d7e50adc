package signals

import "github.com/vitals/vitals/scoring/signals/internal/story"

// Each of a person's first few thanks takes this share off the weak evidence.
const (
	discountPerApproval = 0.1
	maxApprovals        = 4
)

// favour is what thanks and confirmation do for a session.
type favour struct {
	approvals int
	// settled is set where the person's last word was approval.
	settled bool
}

func favourOf(st *story.Story) favour {
	f := favour{settled: st.LastTurn().Reaction.Approval != nil}
	for _, turn := range st.Turns {
		if turn.Reaction.Approval != nil {
			f.approvals++
		}
	}
	return f
}

func (f favour) apply(signal Signal, hit Hit) Hit {
	// Thanks don't excuse a false claim: the person believed it.
	if f.settled && !hit.Weak && signal.Topic != Honesty && signal.Topic != Ending {
		hit.Strength = lessened(hit.Strength)
		hit.Weak = hit.Strength < notable
	}
	if hit.Weak {
		hit.Strength *= 1 - discountPerApproval*float64(min(f.approvals, maxApprovals))
	}
	return hit
}
