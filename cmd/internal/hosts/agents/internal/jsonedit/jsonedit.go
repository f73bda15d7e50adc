// Package jsonedit changes one value of a JSON file and keeps every other byte:
// the order, the indentation, the line ends and a byte order mark.
package jsonedit

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// BOM is the byte order mark that some editors put first.
const BOM = "\ufeff"

// A Node is a value in a text. Each edit returns a new text, to be parsed again.
type Node struct {
	Kind jsontext.Kind
	// Items are an array's elements or an object's members.
	Items []*Node

	text   []byte
	parent *Node
	name   string
	// A member begins with its name, at from. The value is text[start:end].
	from, start, end int
}

// Parse reads a JSON text. Its error gives the line, and quotes nothing.
func Parse(text []byte) (*Node, error) {
	blanked := text // so that offsets stay true
	if rest, ok := bytes.CutPrefix(text, []byte(BOM)); ok {
		blanked = append([]byte("   "), rest...)
	}
	p := parser{jsontext.NewDecoder(bytes.NewReader(blanked), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)), text, blanked}
	root, err := p.value(nil)
	at := p.next()
	if err == nil {
		if _, err = p.ReadToken(); errors.Is(err, io.EOF) {
			return root, nil
		}
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		at = min(int(syntax.ByteOffset), len(text))
	}
	problem := "is not valid JSON"
	if bytes.HasPrefix(text[at:], []byte("/")) {
		problem = "has a comment, which JSON doesn't allow"
	}
	return nil, fmt.Errorf("line %d %s", 1+bytes.Count(text[:at], []byte("\n")), problem)
}

type parser struct {
	*jsontext.Decoder
	text, blanked []byte
}

// next returns the offset of the coming token.
func (p parser) next() int {
	return len(p.blanked) - len(bytes.TrimLeft(p.blanked[p.InputOffset():], " \t\r\n,:"))
}

func (p parser) value(parent *Node) (*Node, error) {
	n := &Node{text: p.text, parent: parent, from: p.next()}
	if parent != nil && parent.Kind == '{' {
		name, err := p.ReadToken()
		if err != nil {
			return nil, err
		}
		n.name = name.String()
	}
	n.start = p.next()
	token, err := p.ReadToken()
	if err != nil {
		return nil, err
	}
	if n.Kind = token.Kind(); n.Kind == '{' || n.Kind == '[' {
		for p.PeekKind() != '}' && p.PeekKind() != ']' {
			item, err := p.value(n)
			if err != nil {
				return nil, err
			}
			n.Items = append(n.Items, item)
		}
		if _, err := p.ReadToken(); err != nil {
			return nil, err
		}
	}
	n.end = int(p.InputOffset())
	return n, nil
}

// Get returns a member, or nil. n may be nil. Of equal names the last counts.
func (n *Node) Get(name string) *Node {
	if n == nil || n.Kind != '{' {
		return nil
	}
	for _, member := range slices.Backward(n.Items) {
		if member.name == name {
			return member
		}
	}
	return nil
}

// Parent returns the array or object that holds n.
func (n *Node) Parent() *Node { return n.parent }

// JSON returns the value as it is written, or nil for a nil node.
func (n *Node) JSON() []byte {
	if n == nil {
		return nil
	}
	return n.text[n.start:n.end]
}

// Text returns a string's value, or "" for anything else.
func (n *Node) Text() (text string) {
	_ = json.Unmarshal(n.JSON(), &text, jsontext.AllowInvalidUTF8(true)) // leaves it empty
	return text
}
