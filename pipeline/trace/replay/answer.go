package replay

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring/session"
)

// A Miss is a conversation for which the recording has no reply.
type Miss struct {
	// Step is where the conversation leaves the recording.
	Step   int
	Reason string
	// agreed counts the replies that matched before.
	agreed int
}

func (m *Miss) Error() string { return m.Reason }

// A Player answers an agent's requests from the recording. It keeps no state.
type Player struct {
	plan      *Plan
	anyResult bool
	// starts has the rounds that a conversation can begin with.
	starts []int
}

// Player returns the recording as a model. With anyResult, what the agent's
// tools return needn't be what was recorded.
func (p *Plan) Player(anyResult bool) (*Player, error) {
	first := p.roundAt(max(p.from, p.firstOwn()))
	if first == len(p.rounds) || p.rounds[first].first > p.lastStep() {
		return nil, usagef("the recording has no reply to serve from step %d to step %d", max(p.from, 0)+1, p.lastStep()+1)
	}
	player := &Player{plan: p, anyResult: anyResult}
	for i, r := range p.rounds {
		if i == 0 || i == first && p.any(r.inputs, (*session.Event).IsRequest) || p.any(r.inputs, isCompaction) {
			player.starts = append(player.starts, i)
		}
	}
	return player, nil
}

// Reply returns the recorded reply to a list of OpenAI chat messages, or a *Miss.
func (pl *Player) Reply(ctx context.Context, messages jsontext.Value) ([]Step, error) {
	p := pl.plan
	s, err := readMessages(ctx, messages)
	if err != nil {
		return nil, err
	}
	redacted, err := p.redactor.Session(s) // a miss quotes it
	if err != nil {
		return nil, err
	}
	sent, err := newRecording(redacted.Content().Events)
	if err != nil {
		return nil, err
	}

	var nearest *Miss
	for _, start := range pl.starts {
		miss := pl.compare(ctx, sent, start)
		if miss == nil {
			return pl.replyOf(start + len(sent.rounds))
		}
		if nearest == nil || miss.agreed > nearest.agreed {
			nearest = miss
		}
	}
	return nil, nearest
}

func (pl *Player) replyOf(round int) (steps []Step, err error) {
	p := pl.plan
	if round == len(p.rounds) {
		return nil, &Miss{Step: len(p.events) + 1, Reason: fmt.Sprintf("the recording ends at step %d, with no further reply", len(p.events))}
	}
	switch r := p.rounds[round]; {
	case r.last < p.from:
		return nil, &Miss{Step: r.first + 1, Reason: fmt.Sprintf("the reply is step %d, before --from, step %d", r.first+1, p.from+1)}
	case r.first > p.lastStep():
		return nil, &Miss{Step: r.first + 1, Reason: fmt.Sprintf("the reply is step %d, past --stop-at, step %d", r.first+1, p.stop+1)}
	}
	for _, i := range p.rounds[round].reply {
		steps = append(steps, p.step(i))
	}
	return steps, nil
}

// readMessages reads a request as a log of it would be read.
func readMessages(ctx context.Context, messages jsontext.Value) (s *session.Session, err error) {
	messages = messages.Clone()
	if messages.Compact() == nil {
		_, err = formats.Read(ctx, bytes.NewReader(messages), func(read *session.Session) error {
			s = read
			return nil
		})
	}
	if err != nil || s == nil {
		return nil, errors.New("messages must be a list of chat messages, each with a role and content")
	}
	return s, nil
}

// asRead returns what readMessages makes of a tool's output, which it can unwrap.
func asRead(ctx context.Context, output string) string {
	messages, _ := json.Marshal([]map[string]string{{"role": "tool", "content": output}}) // redacted text is valid
	if s, err := readMessages(ctx, messages); err == nil {
		return s.Events[0].Text
	}
	return output
}

// Text joins the words of a reply.
func Text(reply []Step) string {
	var texts []string
	for _, step := range reply {
		if step.Kind == session.Assistant {
			texts = append(texts, step.Text)
		}
	}
	return strings.Join(texts, "\n\n")
}
