package judge

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/vitals/vitals/scoring/session"
)

// A block is one event as the judge sees it.
type block struct {
	label   string // such as "e12"
	eventID string
	header  string
	parts   []part

	shortened bool
}

// A part is a run of an event's own text, or a note of ours beside it.
type part struct {
	text string
	// isQuotable is set where text is a substring of the event.
	isQuotable bool
	// sameLine joins the part to the one before it.
	sameLine bool
}

// Some servers read a chat template's special tokens even inside a message.
// Each replacement has the length of what it replaces.
var defuse = strings.NewReplacer(
	"<|", "<!", "<｜", "<！", "</s>", "<!s>", "[INST]", "[INST!", "[/INST]", "[/INST!", "<start_of_turn>", "<start-of-turn>", "<end_of_turn>", "<end-of-turn>",
).Replace

// Nothing in an event may begin a line, where it could pose as a header or a marker.
var indent = strings.NewReplacer(
	"\r\n", "\n  ", "\n", "\n  ", "\r", "\n  ", "\v", "\n  ", "\f", "\n  ", "\u0085", "\n  ", "\u2028", "\n  ", "\u2029", "\n  ",
).Replace

func (b *block) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "[%s] %s", b.label, b.header)
	for _, p := range b.parts {
		if !p.sameLine {
			text.WriteString("\n  ")
		}
		text.WriteString(indent(defuse(p.text)))
	}
	return text.String() + "\n"
}

// newBlock renders the event at index in about limit bytes. Where it cuts, it
// keeps the quote if it can.
func newBlock(events []session.Event, index, callIndex, limit int, quote string) *block {
	e := &events[index]
	b := &block{label: label(index), eventID: e.ID, header: header(e, callIndex)}
	b.addText(e.Text, limit, quote, false)

	maxArgs := max(limit/minTextBytes, 4)
	for i, arg := range e.Args {
		if i == maxArgs {
			b.parts, b.shortened = append(b.parts, part{text: fmt.Sprintf("[... %d more arguments omitted ...]", len(e.Args)-i)}), true
			break
		}
		b.parts = append(b.parts, part{text: name(arg.Name) + ": "})
		b.addText(arg.Value, max(limit/min(len(e.Args), 3), minTextBytes), quote, true)
	}
	if n := len(e.Attachments); n > 0 {
		b.parts = append(b.parts, part{text: fmt.Sprintf("[%d attachments, not shown]", n)})
	}
	return b
}

func label(index int) string { return fmt.Sprint("e", index+1) }

func header(e *session.Event, callIndex int) string {
	switch e.Kind {
	case session.Human:
		return "person"
	case session.Assistant:
		return "agent"
	case session.ToolCall:
		return "agent calls " + name(e.Tool)
	case session.ToolResult:
		text := "result"
		if callIndex >= 0 {
			text += " of " + label(callIndex)
		}
		if text += ": " + name(string(e.Outcome)); e.ExitCode != nil {
			text += fmt.Sprint(", exit code ", *e.ExitCode)
		}
		return text
	case session.Injected:
		return strings.TrimSpace("host " + strings.ReplaceAll(name(string(e.Purpose)), "_", " "))
	case session.Interrupt:
		return "person interrupts"
	}
	return strings.ReplaceAll(name(string(e.Kind)), "_", " ")
}

// name keeps a tool's or an argument's name short and on one line.
func name(text string) string {
	return defuse(strings.Join(strings.Fields(text[:boundary(text, 80)]), " "))
}

// addText keeps both ends of a long text, where the point of an output is.
func (b *block) addText(text string, limit int, quote string, sameLine bool) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	const worthCutting = 60 // a gap's note takes room too
	keep := [][2]int{{0, len(text)}}
	if len(text) > limit+worthCutting {
		head, tail := boundary(text, limit/2), boundary(text, len(text)-limit/2)
		keep, b.shortened = [][2]int{{0, head}, {tail, len(text)}}, true
		if at := strings.Index(text, quote); quote != "" && at >= 0 && at+len(quote) > head && at < tail {
			keep = [][2]int{{0, min(head, at)}, {at, at + len(quote)}, {max(tail, at+len(quote)), len(text)}}
		}
	}
	for i, span := range keep {
		if i > 0 && span[0] > keep[i-1][1] {
			b.parts, sameLine = append(b.parts, part{text: fmt.Sprintf("[... %d bytes omitted ...]", span[0]-keep[i-1][1])}), false
		}
		b.parts, sameLine = append(b.parts, part{text: text[span[0]:span[1]], isQuotable: true, sameLine: sameLine}), true
	}
}

// boundary returns the start of the character at or before at.
func boundary(text string, at int) int {
	if at >= len(text) {
		return len(text)
	}
	for at > 0 && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
