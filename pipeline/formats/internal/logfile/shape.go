package logfile

import (
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

const (
	shapeDepth     = 4 // enough for {"request": {"body": {"messages": [{"role": …}]}}}
	maxShapeString = 64
	maxShapeList   = 4
)

// A Shape is the outline of a JSON value: its keys, the start of its strings, and
// the first elements of a list. A value that is cut off has the shape of its start.
type Shape struct {
	kind    jsontext.Kind
	text    string
	fields  map[string]Shape
	leading []Shape
}

// Has reports whether the value is an object with all of these keys.
func (s Shape) Has(keys ...string) bool {
	for _, key := range keys {
		if _, ok := s.fields[key]; !ok {
			return false
		}
	}
	return true
}

// Field returns the shape under key, or an empty one.
func (s Shape) Field(key string) Shape { return s.fields[key] }

// Text returns the value where it is a string, or the start of a long one.
func (s Shape) Text() string { return s.text }

// IsNumber reports whether the value is a number.
func (s Shape) IsNumber() bool { return s.kind == '0' }

// IsList reports whether the value is an array.
func (s Shape) IsList() bool { return s.kind == '[' }

// First returns the shape of a list's first element, or an empty one.
func (s Shape) First() Shape {
	if len(s.leading) == 0 {
		return Shape{}
	}
	return s.leading[0]
}

// Leading returns the shapes of a list's first few elements.
func (s Shape) Leading() []Shape { return s.leading }

func shapeOf(data []byte) (Shape, error) {
	return readShape(jsontext.NewDecoder(bytes.NewBuffer(data), decodeOptions), shapeDepth)
}

// readShape returns as much as it could read, also with an error.
func readShape(d *jsontext.Decoder, depth int) (Shape, error) {
	shape := Shape{kind: d.PeekKind()}
	switch {
	case shape.kind == '{' && depth > 0:
		err := shape.readFields(d, depth-1)
		return shape, err
	case shape.kind == '[' && depth > 0:
		err := shape.readElements(d, depth)
		return shape, err
	}
	value, err := d.ReadValue()
	if err == nil && shape.kind == '"' {
		shape.text = startOf(value)
	}
	return shape, err
}

// startOf decodes a short string, and spells the start of a long one as JSON does.
func startOf(value jsontext.Value) string {
	if len(value) <= maxShapeString {
		return Unquote(value)
	}
	return string(value[1:maxShapeString])
}

func (s *Shape) readFields(d *jsontext.Decoder, depth int) error {
	s.fields = map[string]Shape{}
	return Fields(d, func(name string) error {
		field, err := readShape(d, depth)
		s.fields[name] = field
		return err
	})
}

func (s *Shape) readElements(d *jsontext.Decoder, depth int) error {
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	for d.PeekKind() != ']' {
		var err error
		if len(s.leading) < maxShapeList {
			var element Shape
			element, err = readShape(d, depth)
			s.leading = append(s.leading, element)
		} else {
			_, err = d.ReadValue()
		}
		if err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}
