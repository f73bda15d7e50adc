package logfile

import (
	"reflect"

	"github.com/go-json-experiment/json/jsontext"
)

// maxListDepth is past any real log. A lenient pass reads each level anew, so
// a type that holds a list of itself would cost the square of its depth.
const maxListDepth = 16

// A List is a JSON list of objects, without those that set none of T's fields.
// Any other value reads as empty.
type List[T any] []T

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (l *List[T]) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.StackDepth() > maxListDepth {
		return d.SkipValue()
	}
	list, err := Objects(d, func(element *T) bool { return !reflect.ValueOf(element).Elem().IsZero() })
	if len(list) > 0 { // an empty list is then unset in what holds it
		*l = list
	}
	return err
}
