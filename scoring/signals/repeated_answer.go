package signals

import (
	"strings"

	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var repeatedAnswer = Signal{
	Name: "repeated_answer", Title: "Gave the same answer again and again",
	Topic: Ending, Tier: Precise, Blame: Agent, Points: 42,
	About:   "Three or more messages got the same answer, word for word, with no work behind it.",
	Example: `Whatever the person writes, the answer is "Please restart your device."`,
	Advice:  "Start a fresh session: the agent has stopped reading what it is told.",
	detect:  detectRepeatedAnswers,
}

const (
	minSameAnswers = 3
	minAnswerWords = 4 // "Yes" and "You're welcome" can be right every time
	maxTurnsApart  = 4
)

func detectRepeatedAnswers(st *story.Story) []Hit {
	var groups [][]*story.Reply
	latest := map[string]int{}
	for _, turn := range st.Turns {
		answer := turn.Answer()
		if answer == nil || len(turn.Calls) > 0 || turn.Reaction.Approval != nil || answer.Text.Length() < minAnswerWords {
			continue
		}
		text := strings.ToLower(strings.TrimSpace(st.Events[answer.Index].Text))
		at, seen := latest[text]
		if !seen || answer.Turn-groups[at][len(groups[at])-1].Turn > maxTurnsApart {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at], latest[text] = append(groups[at], answer), at
	}

	var hits []Hit
	for _, answers := range groups {
		if len(answers) < minSameAnswers {
			continue
		}
		hit := newHit(serious, "Gave the same answer %d times.", len(answers))
		last := answers[len(answers)-1]
		inARow := last.Turn-answers[0].Turn == len(answers)-1
		if st.LastSuccess > last.Index || len(answers) == minSameAnswers && !inARow {
			hit.Strength = notable
		}
		if st.LastTurn().Reaction.Approval != nil { // it held to a rule, and the person accepted that
			hit.Strength = lessened(hit.Strength)
		}
		for _, answer := range answers {
			hit.citeEvent(&st.Events[answer.Index])
			if request := st.Turns[answer.Turn].Request; request >= 0 {
				hit.Events = append(hit.Events, st.Events[request].ID)
			}
		}
		hits = append(hits, hit)
	}
	return hits
}
