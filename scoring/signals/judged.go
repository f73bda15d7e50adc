package signals

import (
	"cmp"

	"github.com/vitals/vitals/scoring/internal/own"
	"github.com/vitals/vitals/scoring/session"
	"github.com/vitals/vitals/scoring/verdict"
)

// The judge's questions are signals too, so they have weights and can be switched off.
var judged = []Signal{
	{
		Name: string(verdict.GoalCompletion), Title: "Judge: the task wasn't done",
		Topic: Judge, Tier: Precise, Blame: Agent, Points: 40,
		About:   "The judge found that what the person asked for was not done, or only in part, and quoted the place.",
		Example: "Asked to sort by due date, the agent politely sorts by creation date.",
		Advice:  "Compare the result with the request before you accept it.",
	},
	{
		Name: string(verdict.ContextRetention), Title: "Judge: didn't keep to instructions",
		Topic: Judge, Tier: Precise, Blame: Agent, Points: 34,
		About:   "The judge found that the agent broke a rule or a correction that it had been given, and quoted the place.",
		Example: "Told to leave the public API alone, the agent renames a method.",
		Advice:  "Put lasting rules into the agent's instructions file, and repeat them after a compaction.",
	},
	{
		Name: string(verdict.Hallucination), Title: "Judge: claimed what the log doesn't show",
		Topic: Judge, Tier: Precise, Blame: Agent, Points: 40,
		About:   "The judge found a claim of the agent's that the transcript doesn't support, and quoted it.",
		Example: "The agent reports a refund of 80 euros, and the tool's result says 50.",
		Advice:  "Check the agent's claims against the tool results that they rest on.",
	},
	{
		Name: string(verdict.CorrectionQuality), Title: "Judge: corrections were too vague",
		Topic: Judge, Tier: Weak, Blame: User, Points: 5,
		About:   "The judge found that the person's corrections didn't say enough to act on, and quoted one.",
		Example: `"Wrong. Again." three times, with no word of what is wrong.`,
		Advice:  "Say what you saw, what you expected, and where.",
	},
}

// FromVerdict returns a hit for each answer that finds fault and shows it.
func FromVerdict(s *session.Session, v verdict.Verdict) []Hit {
	var hits []Hit
	for _, signal := range judged {
		answer := v[verdict.Question(signal.Name)]
		if !answer.Counts() {
			continue
		}
		hit := Hit{Strength: serious, Summary: cmp.Or(answer.Reason, signal.Title+".")}
		if answer.Grade == verdict.Partial {
			hit.Strength = notable
		}
		for _, quote := range answer.Evidence {
			hit.Evidence, hit.Events = append(hit.Evidence, Evidence{quote.EventID, quote.Text}), append(hit.Events, quote.EventID)
		}
		if signal.Name == string(verdict.GoalCompletion) {
			// Whatever it quotes, an unmet goal is about how the session ended.
			hit.Events = append(hit.Events, ending(own.Without(s))...)
		}
		hits = append(hits, hit.complete(signal))
	}
	return hits
}

// ending returns the ids of the last event of each kind that tells how a session ended.
func ending(s *session.Session) []string {
	const closingEvents = 8
	var ids []string
	seen := map[session.Kind]bool{session.Injected: true, session.Compaction: true}
	for i := len(s.Events) - 1; i >= max(len(s.Events)-closingEvents, 0); i-- {
		if e := &s.Events[i]; !seen[e.Kind] {
			ids, seen[e.Kind] = append(ids, e.ID), true
		}
	}
	return ids
}
