package logfile

import (
	"bytes"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
)

var (
	// Logs hold half emoji and repeated keys.
	decodeOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	// These go on past a field of the wrong type, at the price of a second pass.
	lenientOptions = json.JoinOptions(decodeOptions, jsonv1.ReportErrorsWithLegacySemantics(true))
)

// Unmarshal decodes data into v. A field of an unexpected type is left empty,
// since a host may change any field; only broken JSON is an error.
func Unmarshal[T any](data []byte, v *T) error {
	err := json.Unmarshal(data, v, decodeOptions)
	if _, wrongType := errors.AsType[*json.SemanticError](err); !wrongType {
		return err
	}
	if _, err := jsontext.NewDecoder(bytes.NewBuffer(data), decodeOptions).ReadValue(); err != nil {
		return err
	}
	*v = *new(T)
	_ = json.Unmarshal(data, v, lenientOptions) // names the fields that it left empty
	return nil
}

// Unquote decodes a JSON string that is known to be well formed.
func Unquote(value []byte) string {
	if bytes.IndexByte(value, '\\') < 0 {
		return strings.ToValidUTF8(string(value[1:len(value)-1]), "\ufffd")
	}
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(value)), value) // an error only reports what it replaced
	return string(text)
}

// EachField visits the fields of the JSON object that data begins with, and
// returns what follows the object. A value is valid during the visit only.
func EachField(data []byte, visit func(name string, value jsontext.Value)) (rest []byte, ok bool) {
	d := jsontext.NewDecoder(bytes.NewBuffer(data), decodeOptions)
	if d.PeekKind() != '{' {
		return nil, false
	}
	err := eachField(d, func(name string) error {
		value, err := d.ReadValue()
		if err == nil {
			visit(name, value)
		}
		return err
	})
	return data[d.InputOffset():], err == nil
}

// eachField reads an object. visit must read the value of the named field.
func eachField(d *jsontext.Decoder, visit func(name string) error) error {
	if _, err := d.ReadToken(); err != nil {
		return err
	}
	for d.PeekKind() != '}' {
		name, err := d.ReadToken()
		if err != nil {
			return err
		}
		if err := visit(name.String()); err != nil {
			return err
		}
	}
	_, err := d.ReadToken()
	return err
}

// Text is a string or a number, as ids are. Other values read as empty.
type Text string

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *Text) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	switch {
	case err != nil:
	case value.Kind() == '"':
		*t = Text(Unquote(value))
	case value.Kind() == '0':
		*t = Text(value)
	}
	return err
}

// Time is an ISO 8601 time, or Unix seconds or milliseconds. Anything else
// reads as the zero time.
type Time struct{ At time.Time }

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (t *Time) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	var text Text
	err := text.UnmarshalJSONFrom(d)
	t.At = parseTime(string(text))
	return err
}

func parseTime(text string) time.Time {
	text = strings.Replace(text, " ", "T", 1)
	at, err := time.Parse(time.RFC3339, text)
	if err != nil {
		at, err = time.ParseInLocation("2006-01-02T15:04:05", text, time.Local)
	}
	if err != nil {
		number, _ := strconv.ParseFloat(text, 64) // 0 is no time
		return UnixTime(number)
	}
	return UnixTime(float64(at.UnixMilli()) / 1e3)
}

// UnixTime converts Unix seconds or milliseconds. A number that can be no
// time of a log gives the zero time.
func UnixTime(number float64) time.Time {
	const maxSeconds = 1e11 // the year 5138, or 1973 in milliseconds
	if number >= maxSeconds {
		number /= 1e3
	}
	if number > 0 && number < maxSeconds {
		return time.UnixMilli(int64(number*1e3 + 0.5)).UTC()
	}
	return time.Time{}
}
