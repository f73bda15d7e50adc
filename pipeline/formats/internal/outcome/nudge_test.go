package outcome

import (
	"reflect"
	"testing"
)

func TestNudgeAfterAResultChangesNothing(t *testing.T) {
	for _, output := range []string{`{"output": "no rule", "exit_code": 2}`, "no rule\nfor\nthat\nExit code: 2", "fine"} {
		if got, want := Result("c", output+"\n\n[vitals] Change your approach."), Result("c", output); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
