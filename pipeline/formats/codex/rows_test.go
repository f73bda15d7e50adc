package codex_test

import (
	"fmt"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/codex"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

func row(kind, payload string) string {
	return fmt.Sprintf(`{"type":%q,"payload":{%s}}`, kind, payload)
}

func header(id, fields string) string {
	return row("session_meta", fmt.Sprintf(`"id":%q%s`, id, fields))
}

func event(kind, fields string) string {
	return row("event_msg", fmt.Sprintf(`"type":%q%s`, kind, fields))
}

func message(role, text string) string {
	return row("response_item", fmt.Sprintf(`"type":"message","role":%q,"content":[{"type":"input_text","text":%s}]`, role, logtest.Quote(text)))
}

func shown(text string) string {
	return event("user_message", `,"message":`+logtest.Quote(text))
}

func call(id, tool, arguments string) string {
	return row("response_item", fmt.Sprintf(`"type":"function_call","call_id":%q,"name":%q,"arguments":%s`, id, tool, logtest.Quote(arguments)))
}

func output(id, text string) string {
	return row("response_item", fmt.Sprintf(`"type":"function_call_output","call_id":%q,"output":%s`, id, logtest.Quote(text)))
}

// tokens has the running total of output tokens and the last call's share.
func tokens(total, last int) string {
	return event("token_count", fmt.Sprintf(`,"info":{"total_token_usage":{"output_tokens":%d},"last_token_usage":{"output_tokens":%d}}`, total, last))
}

func read(t *testing.T, rows ...string) *session.Session {
	t.Helper()
	return logtest.Session(t, codex.Format, rows...)
}
