package skim

import (
	"bytes"
	"encoding"
	"reflect"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// A Skimmer decodes itself just as its UnmarshalJSONFrom does. A type that has
// only that method is left to the general decoder, value by value.
type Skimmer interface {
	Skim(*Scanner)
}

// Into decodes data into v, and reports whether it could. If not, v can be
// half filled. The options must allow invalid UTF-8 and repeated names.
func Into[T any](data []byte, v *T, options json.Options) bool {
	decode := decoderOf(reflect.TypeFor[T]())
	if decode == nil {
		return false
	}
	s := &Scanner{data: data, options: options}
	decode(s, reflect.ValueOf(v).Elem())
	s.Peek()
	return !s.gaveUp && s.at == len(data)
}

// Decode reads the next value into what pointer points to.
func (s *Scanner) Decode(pointer any) {
	v := reflect.ValueOf(pointer).Elem()
	orGeneral(decoderOf(v.Type()))(s, v)
}

type decoder func(*Scanner, reflect.Value)

var decoders sync.Map // by type

// decoderOf returns nil for a type that only the general decoder knows.
func decoderOf(t reflect.Type) decoder {
	known, ok := decoders.Load(t)
	if !ok {
		known, _ = decoders.LoadOrStore(t, newDecoder(t))
	}
	return known.(decoder)
}

func newDecoder(t reflect.Type) decoder {
	switch {
	case t == reflect.TypeFor[jsontext.Value]():
		return func(s *Scanner, v reflect.Value) { v.SetBytes(bytes.Clone(s.Value())) }
	case has[Skimmer](t) && !embeds(t): // or the method may be that of a part
		return func(s *Scanner, v reflect.Value) { v.Addr().Interface().(Skimmer).Skim(s) }
	case decodesItself(t):
		return nil
	}
	switch t.Kind() {
	case reflect.String:
		return orNull(decodeString)
	case reflect.Bool:
		return orNull(decodeBool)
	case reflect.Int64:
		return orNull(decodeInt)
	case reflect.Pointer:
		return orNull(decodePointer)
	case reflect.Struct:
		if f := new(fields); f.addAll(t, nil) {
			return orNull(f.decode)
		}
	}
	return nil
}

func has[Interface any](t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[Interface]())
}

func decodesItself(t reflect.Type) bool {
	return has[json.UnmarshalerFrom](t) || has[json.Unmarshaler](t) || has[encoding.TextUnmarshaler](t)
}

func orGeneral(decode decoder) decoder {
	if decode != nil {
		return decode
	}
	return func(s *Scanner, v reflect.Value) { s.leave(s.Value(), v) }
}

// leave has the general decoder read one value.
func (s *Scanner) leave(value []byte, v reflect.Value) {
	if json.Unmarshal(value, v.Addr().Interface(), s.options) != nil {
		s.GiveUp()
	}
}

func orNull(decode decoder) decoder {
	return func(s *Scanner, v reflect.Value) {
		if s.Peek() != 'n' {
			decode(s, v)
			return
		}
		s.Skip()
		v.SetZero()
	}
}

func decodeString(s *Scanner, v reflect.Value) {
	value := s.Value()
	if value[0] != '"' {
		s.GiveUp()
	} else if text, ok := Unquote(value); ok {
		v.SetString(text)
	} else {
		s.leave(value, v)
	}
}

func decodeBool(s *Scanner, v reflect.Value) {
	first := s.Value()[0]
	if v.SetBool(first == 't'); first != 't' && first != 'f' {
		s.GiveUp()
	}
}

func decodeInt(s *Scanner, v reflect.Value) {
	n, err := strconv.ParseInt(string(s.Value()), 10, 64)
	if v.SetInt(n); err != nil {
		s.GiveUp()
	}
}

func decodePointer(s *Scanner, v reflect.Value) {
	if v.IsNil() {
		v.Set(reflect.New(v.Type().Elem()))
	}
	s.Decode(v.Interface())
}
