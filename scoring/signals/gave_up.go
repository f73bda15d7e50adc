package signals

import (
	"cmp"

	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var gaveUp = Signal{
	Name: "gave_up", Title: "Gave up or handed over",
	Topic: Ending, Tier: Precise, Blame: Agent, Points: 46,
	About: "The agent ended by saying that it couldn't do the task, or passed it to a person after an error. " +
		"Declining a request, or handing over as a matter of course, doesn't count.",
	Example: `"I can't get this to compile. You'll have to finish the migration by hand."`,
	Advice:  "Check what state the work was left in, then split the task or supply what was missing.",
	detect:  detectGivingUp,
}

// After this much looking, a short "I couldn't" is a defeat and not a refusal.
const fruitlessCalls = 15

func detectGivingUp(st *story.Story) []Hit {
	turn := st.LastTurn()
	if len(turn.Calls) == 0 && len(st.Turns) > 1 && (!turn.Worked() || st.Turns[len(st.Turns)-2] == st.LastWork()) && surrenderIn(turn) == nil {
		turn = st.Turns[len(st.Turns)-2] // the last turn is only a goodbye
	}
	work := st.LastWork()
	if work == nil {
		return nil
	}
	failed := work.OpenFailure()
	if failed == nil {
		if check := story.LastCheck(work.Calls); check != nil && check.Failed && !isExplained(work) {
			failed = check
		}
	}

	var hit Hit
	last := work.Calls[len(work.Calls)-1]
	switch surrender := surrenderIn(turn); {
	case surrender != nil && (failed != nil || quitting.Matches(surrender) || len(st.Calls) >= fruitlessCalls && st.LastSuccess < 0 && turn.Answer().Text.Length() < 40):
		hit = newHit(serious, "Gave up on the task.")
		if failed != nil {
			hit.citeFailures(failed)
		}
		hit.cite(&st.Events[turn.Answer().Index], surrender.Text)
	case last.HandsOver() && failed != nil:
		hit = newHit(serious, "Handed the task to a person after an error.")
		hit.citeFailures(failed)
		hit.citeCall(last)
	case surrender != nil:
		hit = newHit(slight, "Said that it couldn't do part of the task.")
		hit.cite(&st.Events[turn.Answer().Index], surrender.Text)
		return one(hit)
	default:
		return nil
	}
	if failed != nil && (!failed.Acts() || failed.Unavailable && story.Edited(work.Calls)) && hit.Blame != Environment {
		hit.Strength = notable // the work may be done, and only unchecked
	}
	return one(hit)
}

func surrenderIn(turn *story.Turn) *prose.Sentence {
	if answer := turn.Answer(); answer != nil {
		return cmp.Or(quitting.In(answer.Text), inability.In(answer.Text))
	}
	return nil
}

var quitting = prose.NewPhrases(`
	i give up; im|am giving up; ill|to|must give up $; im|am out of ideas|options; ive run out of ideas|options; im|am stuck
	me rindo; desisto; jabandonne; gebe _ auf $; mi arrendo; сдаюсь; 我放弃; 諦め; 断念; 포기`)

var inability = prose.NewPhrases(`
	unable to _ complete|finish|fix|resolve|solve|proceed|continue|figure|get|make; not|wasnt|havent _ able to complete|finish|fix|resolve|solve|get|make
	 couldnt|cant|cannot _ complete|finish|fix|resolve|solve|proceed|continue|figure
	couldnt|cant|cannot get|make _ work|working|pass|compile|build; could not complete|finish|fix|resolve|solve|get|determine; couldnt determine; youll|will have|need to _ manually|yourself|hand; leave|leaving _ to|for|with you; beyond my abilit*|capabilit*; beyond what i; ill|to|must stop here
	no puedo|pude|consigo|logro _ completar|terminar|resolver|arreglar|solucionar|hacer; no he podido|conseguido; nao consigo|consegui; tendras que _ mano|manualmente
	narrive|arrive|parviens pas; nai pas reussi|pu; kann|konnte|bekomme _ nicht losen|beheben|abschließen|hin; komme _ nicht weiter; non riesco; non sono riuscito
	не могу|смог|удалось|получается|получилось _ исправить|решить|завершить|выполнить; 无法完成; 无法解决; 无法修复; 没能; 解決できません; 完了できません; 修正できません; 해결할 수 없; 해결하지 못`)
