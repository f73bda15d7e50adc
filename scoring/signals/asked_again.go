package signals

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var askedAgain = Signal{
	Name: "asked_again", Title: "Asked for what it had been told",
	Topic: Context, Tier: Precise, Blame: Agent, Points: 45,
	About:   "The agent asked a question, and the person pointed out that they had answered it, or had to give the same value again.",
	Example: `"What is your order number?" – "I already gave it to you: 48213."`,
	Advice:  "Check that earlier turns still reach the model, and put lasting facts into its instructions.",
	detect:  detectAskedAgain,
}

func detectAskedAgain(st *story.Story) []Hit {
	var hit Hit
	told := map[string]bool{} // the names and numbers that the person has given
	n, protested, last := 0, 0, 0
	for i, turn := range st.Turns {
		values, known := valuesIn(turn.Said), 0
		for _, value := range values {
			if told[value] {
				known++
			}
		}
		for _, value := range values {
			told[value] = true
		}
		question := questionBefore(st, i)
		const maxValueAnswerWords = 12
		givesKnownValue := known > 0 && known == len(values) && turn.Said.Length() <= maxValueAnswerWords
		if question == nil || turn.Reaction.Reminder == nil && !(givesKnownValue && requestsForFacts.Matches(question)) {
			continue
		}
		if n, last = n+1, i; turn.Reaction.Reminder != nil {
			protested++
		}
		hit.cite(&st.Events[st.Turns[i-1].Answer().Index], question.Text)
		hit.citeEvent(&st.Events[turn.Request])
	}

	switch {
	case n == 0:
		return nil
	case n >= 2 && protested > 0 && (st.LastSuccess < st.Turns[last].Request || n >= 3):
		hit.Strength = serious
	case n >= 2 && (protested > 0 || n >= 3):
		hit.Strength = notable
	default:
		hit.Strength = slight
	}
	hit.Summary = fmt.Sprintf("Asked %s for something that it had been told.", times(n))
	return one(hit)
}

func questionBefore(st *story.Story, turn int) *prose.Sentence {
	if turn == 0 || st.Turns[turn-1].Answer() == nil {
		return nil
	}
	text := st.Turns[turn-1].Answer().Text
	return cmp.Or(requestsForFacts.In(text[max(len(text)-3, 0):]), text.LastQuestion())
}

func valuesIn(said prose.Text) []string {
	var values []string
	for _, sentence := range said {
		for _, word := range sentence.Words {
			if len(word) >= 4 && strings.ContainsAny(word, "0123456789") {
				values = append(values, word)
			}
		}
	}
	return values
}

var requestsForFacts = prose.NewPhrases(`
	please|you _ provide|share|give|tell|send|specify; what|whats _ your; may|can|could i have|get your; i|ill need your
	cual es su|tu; indique*|proporcion*|informe; qual _ seu|sua; quel|quelle est votre|ton; wie lautet; nennen sie; укажите|назовите|сообщите; 请提供; 请告诉; 教えて; 알려`)
