package web

import (
	"context"
	"strings"
	"testing"
)

func TestAReportThatPanicsFailsWithoutItsValueAndIsMadeAgain(t *testing.T) {
	var all reports
	_, err := all.get(t.Context(), "overview", func(context.Context) (any, error) { panic("a session's text") })
	if err == nil || strings.Contains(err.Error(), "session's text") {
		t.Errorf("got %v", err)
	}
	if made, err := all.get(t.Context(), "overview", func(context.Context) (any, error) { return 1, nil }); err != nil || made.value != 1 {
		t.Errorf("got %v, %v", made.value, err)
	}
}
