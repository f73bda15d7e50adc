package replay

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/vitals/vitals/scoring/session"
)

// compare holds a conversation against the recording from a round on.
func (pl *Player) compare(ctx context.Context, sent *recording, start int) *Miss {
	p := pl.plan
	for n := 0; ; n++ {
		miss := pl.compareInputs(sent, n, start+n)
		switch {
		case miss != nil:
		case n == 0 && start > 0 && !sent.any(sent.inputsOf(0), (*session.Event).IsRequest):
			miss = missf(0, "the conversation opens with no user message")
		case n == len(sent.rounds):
			return nil
		case start+n == len(p.rounds):
			miss = missf(len(p.events), "the conversation has more replies than the recording")
		default:
			miss = pl.compareReply(ctx, sent, sent.rounds[n], p.rounds[start+n])
		}
		if miss != nil {
			miss.agreed = n
			return miss
		}
	}
}

// compareInputs wants every request. What the host added, the agent may send or
// not, and its system messages are its own affair.
func (pl *Player) compareInputs(sent *recording, n, round int) *Miss {
	p := pl.plan
	recorded := p.inputsOf(round)
	for _, i := range sent.inputsOf(n) {
		got := &sent.events[i]
		if got.Kind == session.Injected || strings.TrimSpace(got.Text) == "" {
			continue
		}
		at := slices.IndexFunc(recorded, func(i int) bool { return fits(p.events[i].Text, got.Text) || p.isDue(i) })
		if at < 0 {
			step := len(p.events)
			if round < len(p.rounds) {
				step = p.rounds[round].first
			}
			return missf(step, "the request has the message %s, which the recording doesn't have before step %d", quote(got.Text), step+1)
		}
		if want := p.events[recorded[at]].Text; !fits(want, got.Text) {
			return differs(recorded[at], "message", want, got.Text)
		}
		recorded = recorded[at+1:]
	}
	if at := slices.IndexFunc(recorded, p.isDue); at >= 0 {
		return missf(recorded[at], "the request lacks the message of step %d: %s", recorded[at]+1, quote(p.events[recorded[at]].Text))
	}
	return nil
}

func (p *Plan) isDue(step int) bool {
	return p.events[step].IsRequest() && strings.TrimSpace(p.events[step].Text) != ""
}

// compareReply goes by the calls where there are any, since agents often drop the words beside them.
func (pl *Player) compareReply(ctx context.Context, sent *recording, got, want round) *Miss {
	p := pl.plan
	if len(got.calls) != len(want.calls) {
		return missf(want.first, "the number of tool calls in the reply at step %d was recorded as %d, and the request has %d", want.first+1, len(want.calls), len(got.calls))
	}
	if wantText, gotText := p.textOf(want), sent.textOf(got); len(want.calls) == 0 && !fits(wantText, gotText) {
		return differs(want.first, "reply", wantText, gotText)
	}
	for n, call := range want.calls {
		if wantKey, gotKey := keyOf(&p.events[call]), keyOf(&sent.events[got.calls[n]]); !fits(wantKey, gotKey) {
			return differs(call, "call", wantKey, gotKey)
		}
		result, isRecorded := p.pair[call]
		answer, isAnswered := sent.pair[got.calls[n]]
		switch wantText, gotText := p.events[result].Text, sent.events[answer].Text; {
		case isRecorded && !isAnswered:
			return missf(result, "the request has no tool message for the call of step %d", call+1)
		case isRecorded && !pl.anyResult && !fits(wantText, gotText) && !fits(asRead(ctx, wantText), gotText):
			miss := differs(result, "tool result", wantText, gotText)
			miss.Reason += "; --any-result accepts that"
			return miss
		}
	}
	return nil
}

func (r *recording) textOf(x round) string {
	var reply []Step
	for _, i := range x.reply {
		reply = append(reply, Step{Event: r.events[i]})
	}
	return Text(reply)
}

func missf(at int, format string, args ...any) *Miss {
	return &Miss{Step: at + 1, Reason: fmt.Sprintf(format, args...)}
}

// differs quotes both texts from shortly before their first difference.
func differs(at int, what, want, got string) *Miss {
	const lead = 30
	same := 0
	for same < min(len(want), len(got)) && want[same] == got[same] {
		same++
	}
	if same > 2*lead {
		want, got = "…"+want[same-lead:], "…"+got[same-lead:]
	}
	return missf(at, "the %s of step %d was recorded as %s, and the request has %s", what, at+1, quote(want), quote(got))
}

func quote(text string) string {
	const maxBytes = 120
	if len(text) > maxBytes {
		text = text[:maxBytes] + "…"
	}
	return fmt.Sprintf("%q", strings.ToValidUTF8(text, ""))
}
