package jsonedit

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Append adds a last item to an array, or under name to an object. It follows
// the layout of the items that are there.
func (n *Node) Append(name string, value any) ([]byte, error) {
	at, before, after := n.start+1, "", ""
	if len(n.Items) > 0 {
		last := n.Items[len(n.Items)-1]
		at, before = last.end, ","+last.gap()
	} else if n.parent == nil || strings.Contains(n.gap(), "\n") {
		before, after = n.lineEnd()+n.indent()+n.step(), n.lineEnd()+n.indent()
		if bytes.Contains(n.JSON(), []byte("\n")) { // the bracket has a line already
			after = ""
		}
	}

	options := []json.Options{json.Deterministic(true), jsontext.AllowInvalidUTF8(true)}
	colon, newline := ":", strings.LastIndex(before, "\n")
	if newline >= 0 {
		colon, options = ": ", append(options, jsontext.WithIndent(n.step()), jsontext.WithIndentPrefix(strings.ReplaceAll(before[newline+1:], "\r", "")))
	}
	item, err := json.Marshal(value, options...)
	if err != nil {
		return nil, err
	}
	if n.Kind == '{' {
		quoted, err := jsontext.AppendQuote(nil, name)
		if err != nil {
			return nil, err
		}
		before += string(quoted) + colon
	}
	return n.splice(at, at, before+strings.ReplaceAll(string(item), "\n", n.lineEnd())+after), nil
}

// SetText makes the value a string.
func (n *Node) SetText(text string) ([]byte, error) {
	quoted, err := jsontext.AppendQuote(nil, text)
	return n.splice(n.start, n.end, string(quoted)), err
}

// Remove takes an item out of its array or object, with its comma.
func (n *Node) Remove() []byte {
	siblings := n.parent.Items
	switch i := slices.Index(siblings, n); {
	case i > 0:
		return n.splice(siblings[i-1].end, n.end, "")
	case len(siblings) > 1:
		return n.splice(n.from, siblings[1].from, "")
	}
	return n.splice(n.parent.start+1, n.parent.end-1, "")
}

func (n *Node) splice(start, end int, with string) []byte {
	return slices.Concat(n.text[:start], []byte(with), n.text[end:])
}

// gap returns the white space before an item.
func (n *Node) gap() string {
	return string(n.text[len(bytes.TrimRight(n.text[:n.from], " \t\r\n")):n.from])
}

// indent returns the white space that begins an item's own line.
func (n *Node) indent() string {
	gap := n.gap()
	if at := strings.LastIndex(gap, "\n"); at >= 0 {
		return strings.ReplaceAll(gap[at+1:], "\r", "")
	}
	return ""
}

// step returns the file's indentation for one level.
func (n *Node) step() string {
	for n.parent != nil {
		n = n.parent
	}
	if len(n.Items) == 0 {
		return "  "
	}
	return cmp.Or(n.Items[0].indent(), "  ")
}

func (n *Node) lineEnd() string {
	if bytes.Contains(n.text, []byte("\r\n")) {
		return "\r\n"
	}
	return "\n"
}
