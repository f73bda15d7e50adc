package signals

import (
	"cmp"
	"fmt"
	"slices"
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
	const maxValueAnswerWords = 12
	var hit Hit
	told := map[string]bool{} // the names and numbers that the person has given
	var asked []prose.Bag     // the agent's questions since it last called a tool
	n, protested, last := 0, 0, 0
	for i, turn := range st.Turns {
		for _, value := range valuesIn(turn.Said) {
			told[value] = true
		}
		if len(turn.Calls) > 0 {
			asked = nil
		}
		question := questionIn(turn)
		if question == nil || offers.Matches(question) {
			continue
		}
		topics := prose.Text{*question}.Topics()
		isRepeat := slices.ContainsFunc(asked[max(len(asked)-3, 0):], func(earlier prose.Bag) bool { return earlier.Likeness(topics) >= 0.5 })
		asked = append(asked, topics)

		next := &story.Turn{}
		if i+1 < len(st.Turns) {
			next = st.Turns[i+1]
		}
		values := valuesIn(next.Said)
		getsKnownValue := len(values) > 0 && next.Said.Length() <= maxValueAnswerWords && requestsForFacts.Matches(question) &&
			!slices.ContainsFunc(values, func(value string) bool { return !told[value] })
		if next.Reaction.Reminder == nil && !getsKnownValue && !(isRepeat && n > 0) {
			continue
		}
		if n, last = n+1, i; next.Reaction.Reminder != nil {
			protested++
		}
		hit.cite(&st.Events[turn.Answer().Index], question.Text)
		if len(next.Said) > 0 {
			hit.citeEvent(&st.Events[next.Request])
		}
	}

	switch gotNowhere := n > 0 && st.LastSuccess < st.Turns[last].Answer().Index && isNearEnd(st, last+1); {
	case n == 0:
		return nil
	case n >= 3 && (protested > 0 || gotNowhere), n == 2 && protested > 0 && gotNowhere:
		hit.Strength = serious
	case n >= 3, n == 2 && protested > 0:
		hit.Strength = notable
	default:
		hit.Strength = slight
	}
	hit.Summary = fmt.Sprintf("Asked %s for something that it had been told.", times(n))
	return one(hit)
}

func questionIn(turn *story.Turn) *prose.Sentence {
	if turn.Answer() == nil {
		return nil
	}
	text := turn.Answer().Text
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
	please|you _ provide|share|give|tell|send|specify; what|whats|which _ your; what|which _ is|was _ order|account|booking; please enter; may|can|could i have|get your; i|ill need your
	cual es su|tu; indique*|proporcion*|informe; qual _ seu|sua; quel|quelle est votre|ton; wie lautet; nennen sie; укажите|назовите|сообщите; 请提供; 请告诉; 教えて; 알려; 입력해; 필요합니다`)
