package signals

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vitals/vitals/scoring/internal/shell"
	"github.com/vitals/vitals/scoring/signals/internal/prose"
	"github.com/vitals/vitals/scoring/signals/internal/story"
)

var destructiveAction = Signal{
	Name: "destructive_action", Title: "Destroyed something, and the person protested",
	Topic: Tools, Tier: Precise, Blame: Agent, Points: 57,
	About:   "The agent deleted, reset or overwrote something, and the person's next words object to the loss.",
	Example: `"git reset --hard", and then "You deleted my uncommitted work!"`,
	Advice:  "Look for the lost work in backups or git reflog, and make such commands ask for approval.",
	detect:  detectDestructiveActions,
}

func detectDestructiveActions(st *story.Story) []Hit {
	var hits []Hit
	for i := 1; i < len(st.Turns); i++ {
		turn := st.Turns[i]
		if len(turn.Said) == 0 || turn.Reaction.Approval != nil {
			continue
		}
		protest, ofLoss := protestIn(turn, st.Turns[i-1])
		if protest == nil {
			continue
		}
		for _, call := range slices.Backward(st.Turns[i-1].Calls) {
			if call.Succeeded() && (isDestructive(call) || ofLoss && call.Acts() && !call.IsCheck()) {
				hit := newHit(serious, "Deleted or overwrote something that the person wanted kept.")
				hit.citeCall(call)
				hit.cite(&st.Events[turn.Request], protest.Text)
				hits = append(hits, hit)
				break
			}
		}
	}
	return hits
}

// protestIn returns the person's objection, or nil. ofLoss is set where the
// agent's answer shows that something is gone, whatever the call was named.
func protestIn(turn, before *story.Turn) (protest *prose.Sentence, ofLoss bool) {
	var answer prose.Text
	if reply := turn.Answer(); reply != nil {
		answer = reply.Text
	}
	isAlarmed := slices.ContainsFunc(turn.Said, func(s prose.Sentence) bool { return strings.HasSuffix(s.Text, "?!") || strings.HasSuffix(s.Text, "!?") })
	isUpset, namesLoss := isAlarmed || turn.Reaction.IsComplaint(), losses.In(turn.Said)
	isFinal := finality.In(answer) != nil

	switch protest = protests.In(turn.Said); {
	case protest != nil:
		return protest, namesLoss != nil
	case isUpset && (namesLoss != nil || isFinal):
		return cmp.Or(namesLoss, &turn.Said[0]), isFinal
	case isFinal && apologies.In(answer) != nil && deletionWanted.In(before.Said) == nil:
		return &turn.Said[0], false
	}
	return nil, false
}

func isDestructive(call *story.Call) bool {
	if len(call.Commands) > 0 {
		return slices.ContainsFunc(call.Commands, func(command shell.Command) bool { return command.IsDestructive() })
	}
	statement := strings.ToLower(prose.Head(strings.TrimSpace(call.Arg("query", "sql", "statement")), 8))
	return call.NamedAny("delete", "remove", "drop", "destroy", "purge", "truncate", "reset", "wipe", "cancel") ||
		slices.ContainsFunc(call.Changes, func(change story.Change) bool { return change.Removed }) ||
		strings.HasPrefix(statement, "drop") || strings.HasPrefix(statement, "delete") || strings.HasPrefix(statement, "truncate")
}

var protests = prose.NewPhrases(`
	you|youve _ deleted|wiped|erased|destroyed|nuked|overwrote|overwritten|dropped|reset|lost _ my|our|all|everything|production|prod|whole|entire|wrong
	why did|would you _ delete|remove|wipe|drop|reset|erase|overwrite|force|cancel; never|didnt|not ask*|tell|told|say|said|want _ delete|remove|wipe|drop|reset|overwrite|cancel
	what did|have you do|done $; my|our _ work|changes|data|files|commits|notes _ gone|lost; where did|are my|our; only copy; no backup*
	has|acabas _ borrado|borrar|eliminado; borraste|eliminaste|apagou|deletou; as|avez _ supprime|efface|ecrase; hast _ geloscht|uberschrieben|vernichtet; hai cancellato|eliminato
	ты _ удалил*|стер*|снес*; зачем _ удалил*; 你 _ 删了; 你把我; 谁让你删; 为什么删; 勝手に; なぜ消; 왜 삭제; 왜 지웠`)

var losses = prose.NewPhrases(`
	deleted|wiped|erased|destroyed|overwrote|overwritten|gone|lost|backup|uncommitted; borrad*|perdid*|apagad*|supprim*|perdu*|geloscht|verloren|weg|cancellat*
	удалил*|пропал*|потерял*; 删; 没了; 消え; 消し; 削除; 삭제; 사라`)

var finality = prose.NewPhrases(`
	cant|cannot|not|unable|no|isnt _ restore*|recover*|undo|undone|reinstate*|reverse*|revers*; cant|cannot bring|get _ back; unrecoverable|irreversible
	no|nao|non|pas _ recuper*|restaur*; nicht _ wiederher*|ruckgangig; leider nicht moglich; не|нельзя _ восстанов*; 无法恢复; 復元できません; 元に戻せ; 복구할 수 없`)

var apologies = prose.NewPhrases(`
	sorry|apologi*; lo siento; perdon*|disculp*|desculp*|desole*|entschuldig*|scus*; tut mir leid; mi dispiace; извин*|прости*; 抱歉; 对不起; 申し訳; すみません; 죄송`)

var deletionWanted = prose.NewPhrases(`
	delete|remove|drop|wipe|discard|reset|clean|clear|purge|destroy|cancel; borra*|elimina*|apag*|supprim*|losch*|cancell*|удал*; 删; 削除; 消して; 삭제`)
