package formats_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring/session"
)

func ExampleRead() {
	chat := strings.NewReader(`{"id": "ticket-7", "messages": [
		{"role": "user", "content": "Where is my order?"},
		{"role": "assistant", "tool_calls": [{"id": "c1", "function": {"name": "find_order", "arguments": "{}"}}]},
		{"role": "tool", "tool_call_id": "c1", "content": "Error: no order number"},
		{"role": "assistant", "content": "What is its number?"}
	]}`)

	report, err := formats.Read(context.Background(), chat, func(s *session.Session) error {
		counts := s.Counts()
		fmt.Printf("%s: %d of %d tool calls failed\n", s.ID, counts.FailedToolCalls, counts.ToolCalls)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("format:", report.Format)
	// Output:
	// ticket-7: 1 of 1 tool calls failed
	// format: openai
}
