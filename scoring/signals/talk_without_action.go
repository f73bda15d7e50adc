package signals

import (
	"fmt"

	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var talkWithoutAction = Signal{
	Name: "talk_without_action", Title: "Talked and didn't act",
	Topic: Stuck, Tier: Precise, Blame: Agent, Points: 42,
	About:   "The agent announced work in two or more messages in a row, and called no tool.",
	Example: `"I'll make the change now." – "Go ahead." – "I'm starting on it now."`,
	Advice:  "Check that the agent has its tools and may use them; then ask for one concrete step.",
	detect:  detectTalkWithoutAction,
}

func detectTalkWithoutAction(st *story.Story) []Hit {
	var hits []Hit
	var hit Hit
	promised := 0
	endRun := func(actedLater bool) {
		if n := len(hit.Events); promised >= 2 {
			hit.Summary, hit.Strength = fmt.Sprintf("Announced work %s without calling a tool.", times(n)), serious
			if n == 2 {
				hit.Strength = notable
			}
			if actedLater {
				hit.Strength = lessened(hit.Strength)
			}
			hits = append(hits, hit)
		}
		hit, promised = Hit{}, 0
	}

	calls := st.Calls
	for i, reply := range st.Replies {
		for len(calls) > 0 && calls[0].Index < reply.Index {
			calls = calls[1:]
		}
		actsNext := len(calls) > 0 && calls[0].Turn == reply.Turn && (i == len(st.Replies)-1 || calls[0].Index < st.Replies[i+1].Index)
		promise := closingPromise(reply.Text)
		if promise == nil && promised > 0 && isBrushOff(st.Turns[reply.Turn], reply) {
			promise = &reply.Text[0]
		}
		if promise != nil && !actsNext && st.Turns[reply.Turn].Interrupt < 0 {
			hit.cite(&st.Events[reply.Index], promise.Text)
			if closingPromise(reply.Text) != nil {
				promised++
			}
		} else {
			endRun(actsNext || len(reply.Text) > 3) // a long answer can be the work
		}
	}
	endRun(false)
	return hits
}

// isBrushOff is true of a few words in answer to a few words. After a promise,
// that is more of the same in any language.
func isBrushOff(turn *story.Turn, reply *story.Reply) bool {
	const few = 10
	return len(turn.Said) > 0 && turn.Said.Length() <= few && turn.Reaction.Approval == nil && len(turn.Calls) == 0 &&
		len(reply.Text) > 0 && reply.Text.Length() <= few && reply.Text.LastQuestion() == nil
}

// closingPromise returns the announcement that a message ends on, or nil.
func closingPromise(text prose.Text) *prose.Sentence {
	ending := text[max(len(text)-2, 0):]
	if ending.LastQuestion() != nil || conditions.In(ending) != nil {
		return nil
	}
	return promises.In(ending)
}

var promises = prose.NewPhrases(`
	ill|lets _ run|fix|edit|update|write|create|add|implement|apply|start|begin|make|change|check|read|open|proceed|refactor|migrate|do|get
	i will _ run|fix|edit|update|write|create|add|implement|apply|start|begin|make|change|check|read|open|proceed|refactor|migrate|do
	let me _ run|fix|edit|update|write|create|add|implement|apply|start|begin|make|change|check|read|open|proceed|do|look; im|am going to run|fix|edit|update|write|create|add|implement|apply|start|make
	^ starting|doing|making|applying|writing|running|working|implementing|proceeding _ now; im|am _ starting|making|applying|writing|implementing|proceeding _ now; ^ on it $; im on it $
	im|am about to; ^ starting|creating|checking|doing _ next|now|away $; one moment|second|sec; bear with me; working on it
	voy a; ahora mismo lo; vou _ agora; je vais; je my mets; ich werde; mache|beginne|starte _ jetzt|sofort; сейчас _ сделаю|исправлю|добавлю|начну; приступаю
	我现在; 我马上; 我这就; 我来; これから; 今から; 지금 _ 겠습니다`)

// A promise that waits for the person is none.
var conditions = prose.NewPhrases(`if|once|when|unless|after|please; let me know; say the word; si|cuando|quando|quand|wenn|sobald|если|когда; 如果`)
