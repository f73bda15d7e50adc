package session

import "github.com/go-json-experiment/json/jsontext"

// Arguments returns a call's input as a model wrote it: a JSON object with the
// arguments in their order, or else the free text.
func (e *Event) Arguments() string {
	if e.Text != "" {
		return e.Text
	}
	object := []byte{'{'}
	for i, arg := range e.Args {
		if i > 0 {
			object = append(object, ',')
		}
		object, _ = jsontext.AppendQuote(object, arg.Name) // invalid UTF-8 is replaced
		if object = append(object, ':'); arg.IsJSON {
			object = append(object, arg.Value...)
		} else {
			object, _ = jsontext.AppendQuote(object, arg.Value)
		}
	}
	return string(append(object, '}'))
}
