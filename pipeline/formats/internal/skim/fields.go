package skim

import (
	"reflect"
	"slices"
	"strings"
)

const maxNameBytes = 40

// fields has a struct's fields by the length of their names. Few share one, so
// that is faster than a map.
type fields [maxNameBytes + 1][]field

type field struct {
	name   string
	index  []int
	decode decoder
}

// addAll reports whether t is a plain struct: each field is embedded, or has a
// name of its own and no options.
func (f *fields) addAll(t reflect.Type, within []int) bool {
	for member := range t.Fields() {
		index := slices.Concat(within, member.Index)
		switch name := member.Tag.Get("json"); {
		case member.Anonymous:
			if name != "" || member.Type.Kind() != reflect.Struct || decodesItself(member.Type) || !f.addAll(member.Type, index) {
				return false
			}
		case !member.IsExported(), name == "", name == "-", len(name) > maxNameBytes, strings.ContainsAny(name, `,'`), f.find([]byte(name)) != nil:
			return false
		default:
			f[len(name)] = append(f[len(name)], field{name, index, orGeneral(decoderOf(member.Type))})
		}
	}
	return t.NumField() > 0
}

func (f *fields) find(name []byte) *field {
	if len(name) > maxNameBytes {
		return nil
	}
	candidates := f[len(name)]
	for i := range candidates {
		if candidates[i].name == string(name) {
			return &candidates[i]
		}
	}
	return nil
}

func (f *fields) decode(s *Scanner, v reflect.Value) {
	for more := s.enter('{', '}'); more; more = s.next('}') {
		name, escaped := s.name()
		if escaped {
			s.GiveUp()
		} else if field := f.find(name); field != nil {
			field.decode(s, v.FieldByIndex(field.index))
		} else {
			s.Skip()
		}
	}
}

func embeds(t reflect.Type) bool {
	return t.Kind() == reflect.Struct && slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool { return f.Anonymous })
}
