package logfile

import (
	"bytes"
	"errors"
	"math"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"github.com/vitals/vitals/pipeline/formats/internal/skim"
)

var (
	// Logs hold half emoji and repeated keys.
	decodeOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	// These go on past a field of the wrong type, at the price of more passes.
	lenientOptions = json.JoinOptions(decodeOptions, jsonv1.ReportErrorsWithLegacySemantics(true),
		json.WithUnmarshalers(json.JoinUnmarshalers(optional[bool]('t', 'f'), optional[float64]('0'), json.UnmarshalFromFunc(count))))
)

// Unmarshal decodes data into v. A field of an unexpected type is left empty,
// since a host may change any field; only broken JSON is an error.
func Unmarshal[T any](data []byte, v *T) error {
	err := json.Unmarshal(data, v, decodeOptions)
	if _, wrongType := errors.AsType[*json.SemanticError](err); !wrongType {
		return err
	}
	if err := json.Unmarshal(data, new(ignored), decodeOptions); err != nil {
		return err
	}
	*v = *new(T)
	_ = json.Unmarshal(data, v, lenientOptions) // names the fields that it left empty
	return nil
}

// decodeRow is Unmarshal for an empty v, by the faster way where that will do.
func decodeRow[T any](data []byte, v *T) error {
	if skim.Into(data, v, decodeOptions) {
		return nil
	}
	*v = *new(T)
	return Unmarshal(data, v)
}

// ignored takes any well-formed value.
type ignored struct{}

func (*ignored) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	_, err := d.ReadValue()
	return err
}

// optional leaves a *T nil for a value of another kind. The decoder would point
// it at a zero, and "success": "yes" would read as a failure.
func optional[T any](kinds ...byte) *json.Unmarshalers {
	return json.UnmarshalFromFunc(func(d *jsontext.Decoder, _ **T) error {
		if bytes.IndexByte(kinds, byte(d.PeekKind())) >= 0 {
			return errors.ErrUnsupported // decode it as usual
		}
		return d.SkipValue()
	})
}

// count also takes 12.0 and "12".
func count(d *jsontext.Decoder, n *int64) error {
	var text Text
	err := text.UnmarshalJSONFrom(d)
	if number, _ := strconv.ParseFloat(string(text), 64); math.Abs(number) < 1<<53 {
		*n = int64(number)
	}
	return err
}

// Objects decodes a list's objects and inner lists, and returns those that keep
// accepts. A value that is no list has none. Dropping the rest early stops a
// line of "{},{},…" from growing a hundredfold in memory.
func Objects[T any](d *jsontext.Decoder, keep func(*T) bool) ([]T, error) {
	if d.PeekKind() != '[' {
		return nil, d.SkipValue()
	}
	if _, err := d.ReadToken(); err != nil {
		return nil, err
	}
	// A lenient pass knows that the JSON is well formed, and goes on past an error.
	lenient, _ := json.GetOption(d.Options(), jsonv1.ReportErrorsWithLegacySemantics)
	list := []T{}
	for d.PeekKind() != ']' {
		if kind := d.PeekKind(); kind != '{' && kind != '[' {
			if err := d.SkipValue(); err != nil {
				return nil, err
			}
			continue
		}
		list = append(list, *new(T))
		last := len(list) - 1
		if err := json.UnmarshalDecode(d, &list[last]); err != nil && !lenient {
			return nil, err
		}
		if !keep(&list[last]) {
			list = list[:last]
		}
	}
	_, err := d.ReadToken()
	return list, err
}
