package story

import (
	"strings"
	"unicode"

	"github.com/vitals/vitals/scoring/signals/internal/prose"
)

// A Reaction is how a person took what the agent had done. Each field is the
// sentence that shows it, or nil.
type Reaction struct {
	// Correction says that the agent got it wrong, or that its work doesn't work.
	Correction *prose.Sentence
	// Anger is aimed at the agent.
	Anger *prose.Sentence
	// Confusion says that the answer made no sense.
	Confusion *prose.Sentence
	// Reminder says that the agent has been told before.
	Reminder *prose.Sentence
	// Approval is thanks or confirmation, in a message with none of the above.
	Approval *prose.Sentence

	// Parting says that the person is giving up on the agent. It can be
	// harmless, so it counts only after trouble.
	Parting *prose.Sentence

	// Conceded is set where the agent answered by admitting a mistake.
	Conceded bool
	// Persisting is set where the correction only says that a fault remains.
	Persisting bool
}

// IsComplaint reports whether the person objected to the agent's work.
func (r *Reaction) IsComplaint() bool {
	return r.Correction != nil || r.Anger != nil || r.Reminder != nil
}

func markReactions(turns []*Turn) {
	agentActed, dictating := false, false
	for i, turn := range turns {
		// A first message can't be about the agent's work, however angry it is.
		if agentActed && len(turn.Said) > 0 {
			turn.Reaction = react(turn, turns[i-1])
		}
		// Text to work on is not aimed at the agent, unless the agent takes it so.
		if dictating = dictating && len(turn.Calls) == 0; dictating && !turn.Reaction.Conceded {
			turn.Reaction = Reaction{}
		}
		dictating = dictating || announcesMaterial(turn.Said)
		agentActed = agentActed || turn.Request >= 0 && turn.Worked() || len(turn.Calls) > 0
	}
}

// announcesMaterial reports whether the person says that their coming messages
// are text to work on.
func announcesMaterial(said prose.Text) bool {
	return textWork.In(said) != nil && comingMessages.In(said) != nil
}

func react(turn, previous *Turn) Reaction {
	said := turn.Said
	r := Reaction{Correction: corrections.In(said), Anger: insults.In(said), Confusion: confusions.In(said), Reminder: reminders.In(said)}
	// After a call of its own, or after a yes, the agent is sorry for something else.
	if len(turn.Replies) > 0 && (len(turn.Calls) == 0 || turn.Replies[0].Index < turn.Calls[0].Index) && !assents.Matches(&said[0]) {
		opening := turn.Replies[0].Text
		r.Conceded = concessions.In(opening[:min(len(opening), 2)]) != nil
	}
	approval := approvals.StatedIn(said)
	if r.Correction == nil {
		r.Correction = persistingFaults.In(said)
		r.Persisting = r.Correction != nil && !r.Conceded
	}

	// What the two sides do says more than a word list, and in any language.
	answersQuestion := previous.Answer() != nil && previous.Answer().Text.LastQuestion() != nil
	saysNo := refusals.Matches(&said[0]) && !answersQuestion && len(previous.Calls) > 0
	if r.Correction == nil && approval == nil && (r.Conceded || saysNo && turn.Reworks(previous)) {
		r.Correction = &said[0]
	}
	if approval == nil {
		r.Parting = partings.In(said)
	}
	if r.Anger == nil && (r.IsComplaint() || previous.Reaction.IsComplaint()) {
		r.Anger = r.Parting
	}
	if r.Anger == nil && approval == nil && r.IsComplaint() {
		if r.Anger = swearing.In(said); r.Anger == nil {
			r.Anger = shouting(said)
		}
	}
	if !r.IsComplaint() && r.Confusion == nil && reservations.In(said) == nil {
		r.Approval = approval
	}
	return r
}

// Reworks reports whether the turn changes a file that an earlier one changed.
func (t *Turn) Reworks(previous *Turn) bool {
	files := map[string]bool{}
	for _, call := range previous.Calls {
		files[call.File] = files[call.File] || call.Changed()
	}
	for _, call := range t.Calls {
		if call.Changed() && files[call.File] {
			return true
		}
	}
	return false
}

// shouting returns a sentence of several words that is all in capitals.
func shouting(said prose.Text) *prose.Sentence {
	for i, sentence := range said {
		if len(sentence.Words) >= 4 && strings.ContainsFunc(sentence.Text, unicode.IsUpper) &&
			!strings.ContainsFunc(sentence.Text, func(r rune) bool { return unicode.IsLetter(r) && !unicode.IsUpper(r) || r == '_' }) {
			return &said[i]
		}
	}
	return nil
}
