package logfile

import (
	"strconv"
	"strings"
	"testing"
)

func TestUnknownTypesAreBoundedAndAllCounted(t *testing.T) {
	t.Parallel()
	var r Report
	r.Unknown(strings.Repeat("x", maxTypeBytes+1))
	r.Unknown("\x1b[2J")
	if r.UnknownTypes[otherTypes] != 2 {
		t.Errorf("a long or unprintable name was kept: %v", r.UnknownTypes)
	}
	for i := range 100 {
		r.Unknown(strconv.Itoa(i))
	}
	r.Unknown("0")
	total := 0
	for _, n := range r.UnknownTypes {
		total += n
	}
	if len(r.UnknownTypes) != maxUnknownTypes || total != 103 || r.UnknownTypes["0"] != 2 {
		t.Errorf("got %v", r.UnknownTypes)
	}
}
