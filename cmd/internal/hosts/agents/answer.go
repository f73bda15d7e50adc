package agents

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
)

const help = `%[1]s              this session's score, with the evidence
%[1]s useful       the analysis was right
%[1]s not-useful   it was wrong
%[1]s yes          the session solved your problem
%[1]s no           it didn't

In a terminal: vitals trends, vitals problems, vitals judge ID, vitals doctor`

// questionIn reports whether a prompt is for vitals alone: its command, and at
// most one word. A longer one may well be meant for the model.
func questionIn(prompt string) (word string, asked bool) {
	const maxBytes = 1000
	if len(prompt) > maxBytes {
		return "", false
	}
	prompt = strings.TrimSpace(prompt)
	if link, ok := strings.CutPrefix(prompt, "[$vitals]("); ok { // as Codex's editors write a skill
		_, rest, _ := strings.Cut(link, ".md)")
		prompt = "$vitals" + rest
	}
	words := strings.Fields(prompt)
	if len(words) == 0 || len(words) > 2 || words[0] != "/vitals" && words[0] != "$vitals" {
		return "", false
	}
	return strings.ToLower(strings.Join(words[1:], "")), true
}

// answer holds the prompt back and has the agent show a text in its place. So
// it costs no tokens, and neither question nor answer enters the model's context.
func (a *agent) answer(ctx context.Context, call hosts.Call, e event, word string) error {
	// Less than the hook has, so that there is time to say what went wrong.
	ctx, cancel := context.WithTimeout(ctx, (promptTimeout-10)*time.Second)
	defer cancel()
	text, err := a.report(ctx, call.Env, e, scored.Verb(word))
	if errors.Is(err, store.ErrNotFound) {
		text, err = "vitals has nothing of this session yet.", nil
	} else if err != nil {
		text = fmt.Sprintf("vitals can't answer: %s\nRun \"vitals doctor\" in a terminal.", terminal.Clean(call.Redact(err.Error())))
	}
	r := reply{Decision: "block", Reason: strings.TrimRight(text, "\n")}
	if a.hidesPrompt {
		r.Specific.Event, r.Specific.HidePrompt = e.Name, true
	}
	return errors.Join(err, r.send(call))
}

func (a *agent) report(ctx context.Context, env hosts.Env, e event, verb scored.Verb) (string, error) {
	switch {
	case verb != "" && !slices.Contains(scored.Verbs(), verb):
		return fmt.Sprintf(help, a.typed), nil
	case e.SessionID == "":
		return "vitals can't tell which session this is, so it did nothing.", nil
	}
	logs, err := e.logs(env)
	if err != nil {
		return "", err
	}
	scorer, err := env.Open(ctx)
	if err != nil {
		return "", err
	}
	defer scorer.Close()

	// A rating is of what the person has seen, so it brings nothing up to date.
	found, err := scorer.Find(ctx, a.name, e.SessionID)
	if verb == "" || err != nil {
		logs = slices.DeleteFunc(logs, func(log string) bool { _, err := os.Stat(log); return errors.Is(err, os.ErrNotExist) })
		if err := scorer.Score(ctx, logs...); err != nil {
			return "", err
		}
		if found, err = scorer.Find(ctx, a.name, e.SessionID); err != nil {
			return "", err
		}
	}
	var text strings.Builder
	if verb != "" {
		err = rate(ctx, scorer, found, verb, terminal.New(&text, nil))
	} else {
		err = a.show(ctx, scorer, found, terminal.New(&text, nil))
	}
	return text.String(), err
}

func (a *agent) show(ctx context.Context, scorer *hosts.Scorer, found *scored.Session, out *terminal.Printer) error {
	detail, err := scorer.Store.Detail(ctx, found)
	if err != nil {
		return err
	}
	transcript, err := scorer.Store.Transcript(ctx, found.Key)
	if err != nil {
		return err
	}
	out.Session(detail, transcript.Content())
	out.Say("\nRate this: %[1]s useful|not-useful    Problem solved? %[1]s yes|no", a.typed)
	return nil
}

func rate(ctx context.Context, scorer *hosts.Scorer, found *scored.Session, verb scored.Verb, out *terminal.Printer) error {
	desk, err := feedback.New(scorer.Store, scorer.Settings)
	if err != nil {
		return err
	}
	rating, err := desk.Rate(ctx, found, feedback.Answer{Verb: verb, By: scorer.Settings.Person()})
	if err == nil {
		out.Rated(found, rating)
	}
	return err
}
