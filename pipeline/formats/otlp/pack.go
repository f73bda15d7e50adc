package otlp

import (
	"errors"
	"fmt"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/scoring/session"
)

// A packed is a part without its texts. It refers to each by its place among
// the events of a session, so that all of them pass through the redactor.
type packed struct {
	Checks   []uint16     `json:"checks"`
	Contexts []int        `json:"contexts"`
	Spans    []packedSpan `json:"spans"`
}

type packedSpan struct {
	outline
	Labels []int `json:"labels"`
	Input  runs  `json:"input,omitempty"`
	Output runs  `json:"output,omitempty"`
}

// runs lists places as starts and lengths, so a history that only grows takes two numbers.
type runs [][2]int

// Pack returns the part's texts without the repeated history, and the rest, which has only ids and numbers.
func (part *Part) Pack() (texts *session.Session, rest []byte, err error) {
	texts = new(session.Session)
	var out packed
	keep := func(e entry) int {
		texts.Events = append(texts.Events, e.Event)
		out.Checks, out.Contexts = append(out.Checks, e.check), append(out.Contexts, e.context)
		return len(texts.Events) - 1
	}
	// What was said twice has two places, or it would break the run of every later history.
	places, repeats, labels := map[*item][]int{}, map[*item]int{}, map[string]int{}
	runsOf := func(list []*item) (r runs) {
		for _, it := range list {
			if repeats[it] == len(places[it]) {
				places[it] = append(places[it], keep(it.asEntry()))
			}
			place := places[it][repeats[it]]
			repeats[it]++
			if last := len(r) - 1; last >= 0 && r[last][0]+r[last][1] == place {
				r[last][1]++
			} else {
				r = append(r, [2]int{place, 1})
			}
		}
		return r
	}

	for _, p := range part.spans {
		clear(repeats)
		out.Spans = append(out.Spans, packedSpan{outline: p.outline, Input: runsOf(p.input), Output: runsOf(p.output)})
	}
	for i, p := range part.spans {
		for _, label := range p.labels.all() {
			if _, known := labels[*label]; !known {
				labels[*label] = keep(entry{Event: session.Event{Text: *label}})
			}
			out.Spans[i].Labels = append(out.Spans[i].Labels, labels[*label])
		}
	}
	rest, err = json.Marshal(out)
	return texts, rest, err
}

var errDamaged = errors.New("the stored spans are damaged")

// Unpack adds the spans of the part of that name.
func (set *Set) Unpack(name string, texts *session.Session, rest []byte) error {
	var in packed
	if err := json.Unmarshal(rest, &in); err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	if len(in.Checks) != len(texts.Events) || len(in.Contexts) != len(texts.Events) {
		return errDamaged
	}
	items := make([]*item, len(texts.Events))
	for i, e := range texts.Events {
		items[i] = set.item(entry{e, in.Checks[i], in.Contexts[i]})
	}

	damaged := false
	expand := func(r ...[2]int) (list []*item) {
		for _, run := range r {
			if damaged = damaged || run[0] < 0 || run[1] < 0 || run[1] > len(items)-run[0]; !damaged {
				list = append(list, items[run[0]:run[0]+run[1]]...)
			}
		}
		return list
	}
	for _, p := range in.Spans {
		s := &span{outline: p.outline, input: expand(p.Input...), output: expand(p.Output...), storedIn: name}
		for i, label := range s.labels.all() {
			if damaged = damaged || i >= len(p.Labels) || len(expand([2]int{p.Labels[i], 1})) == 0; damaged {
				return errDamaged
			}
			*label = texts.Events[p.Labels[i]].Text
		}
		set.put(s)
	}
	return nil
}
