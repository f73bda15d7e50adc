package logfile

import (
	"strings"
	"unicode"
)

const (
	maxUnknownTypes = 20
	maxTypeBytes    = 64

	// otherTypes stands for the types past those limits. A long name is not
	// cut, since the redactor might miss half a secret.
	otherTypes = "(other)"
)

// Unknown counts a record whose type the reader doesn't know, so that a change
// of the host's format is noticed. A type that is passed over on purpose is
// not unknown. The record is no bad line.
func (l *Log) Unknown(typeName string) { l.report.Unknown(typeName) }

// Unknown is Log.Unknown for a database.
func (r *Report) Unknown(typeName string) {
	switch {
	case typeName == "":
		typeName = "(none)"
	case len(typeName) > maxTypeBytes, strings.ContainsFunc(typeName, func(c rune) bool { return !unicode.IsPrint(c) }):
		typeName = otherTypes
	}
	if r.UnknownTypes == nil {
		r.UnknownTypes = map[string]int{}
	}
	if r.UnknownTypes[typeName] == 0 && len(r.UnknownTypes) >= maxUnknownTypes {
		typeName = otherTypes
	}
	r.UnknownTypes[strings.Clone(typeName)]++
}
