package replay

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/scoring/session"
)

// messagesOf returns what an agent would send before a round, without the host's notices.
func messagesOf(r *recording, before int) []byte {
	type object = map[string]any
	messages := []object{{"role": "system", "content": "The agent's own."}}
	for n := 0; ; n++ {
		for _, i := range r.inputsOf(n) {
			if e := &r.events[i]; e.IsRequest() {
				messages = append(messages, object{"role": "user", "content": e.Text})
			}
		}
		if n == before {
			return must(json.Marshal(messages))
		}
		var calls, results []object
		for _, i := range r.rounds[n].calls {
			e, text := &r.events[i], "none"
			if result, ok := r.pair[i]; ok {
				text = r.events[result].Text
			}
			calls = append(calls, object{"id": e.CallID, "type": "function", "function": object{"name": e.Tool, "arguments": e.Arguments()}})
			results = append(results, object{"role": "tool", "tool_call_id": e.CallID, "content": text})
		}
		messages = slices.Concat(messages, []object{{"role": "assistant", "content": r.textOf(r.rounds[n]), "tool_calls": calls}}, results)
	}
}

func conversation(t *testing.T, events []event) []byte {
	r := must(planOf(t, events, Options{})).recording
	return messagesOf(r, len(r.rounds))
}

func TestPlayerGoesByTheConversation(t *testing.T) {
	t.Parallel()
	changed := func(length, at int, e event) []event { return slices.Replace(repair()[:length], at, at+1, e) }
	for _, c := range []struct {
		Options
		anyResult bool
		sent      []event
		want      string // the reply's steps, or words of the miss
	}{
		{sent: repair()[:9], want: "10"},
		{sent: repair()[:3], want: "4"},
		{sent: changed(3, 2, output("a", "2 failed")), anyResult: true, want: "4"},
		{Options: Options{From: "9"}, sent: repair()[8:11], want: "12"},
		{sent: changed(3, 2, output("a", "2 failed")), want: `tool result of step 3 was recorded as "1 failed", and the request has "2 failed"`},
		{sent: changed(3, 1, bash("a", "make")), want: "call of step 2"},
		{sent: changed(9, 7, agent("No.")), want: "reply of step 8"},
		{sent: changed(9, 8, person("Push it.")), want: "message of step 9"},
		{sent: repair()[8:9], want: "message of step 1"},
		{sent: repair()[:8], want: "lacks the message of step 9"},
		{sent: append(repair()[:3], person("Hurry.")), want: `has the message "Hurry."`},
		{sent: repair(), want: "ends at step 12"},
		{Options: Options{StopAt: "3"}, sent: repair()[:3], want: "past --stop-at"},
		{Options: Options{From: "9"}, sent: repair()[:3], want: "before --from"},
	} {
		player := must(must(planOf(t, repair(), c.Options)).Player(c.anyResult))
		reply, err := player.Reply(t.Context(), conversation(t, c.sent))
		if miss, isMiss := errors.AsType[*Miss](err); isMiss && (len(c.want) <= 2 || !strings.Contains(miss.Reason, c.want)) || !isMiss && outline(reply) != c.want {
			t.Errorf("want %q, got %q and %v", c.want, outline(reply), err)
		}
	}
}

func TestAnySecretFitsAMarkerAndNoneIsQuoted(t *testing.T) {
	t.Parallel()
	secret := testenv.Secret()
	events := []event{{Kind: session.Injected, Text: "a reminder"}, person("Log in with " + secret + " please."), done}
	player := must(must(planOf(t, events, Options{})).Player(false))
	ask := func(text string) ([]Step, error) {
		return player.Reply(t.Context(), must(json.Marshal([]map[string]string{{"role": "user", "content": text}})))
	}
	if reply, err := ask("Log in with dummy please."); outline(reply) != "3" {
		t.Error(err)
	}
	if _, err := ask("Log out with " + secret); err == nil || strings.Contains(err.Error(), secret) {
		t.Error(err)
	}
}

func FuzzPlayer(f *testing.F) {
	f.Add([]byte(`[{"role":"user","content":"Fix the failing test in shop/cart.py."}]`))
	f.Add([]byte(`[{"role":"assistant","tool_calls":[{"id":"a","function":{"name":"Bash"}}]},{"role":"tool","tool_call_id":"b","content":null}]`))
	player := must(must(planOf(f, repair(), Options{})).Player(false))
	f.Fuzz(func(t *testing.T, messages []byte) {
		if reply, err := player.Reply(t.Context(), messages); (err == nil) == (len(reply) == 0) {
			t.Errorf("%d steps and %v", len(reply), err)
		}
	})
}
