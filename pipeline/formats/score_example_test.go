package formats_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/vitals/vitals/pipeline/formats"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

// Read, redact, score.
func Example_readRedactScore() {
	chat := strings.NewReader(`[
		{"role": "user", "content": "Book the 9:00 train."},
		{"role": "assistant", "tool_calls": [{"id": "1", "function": {"name": "book", "arguments": "{}"}}]},
		{"role": "tool", "tool_call_id": "1", "content": "Error: sold out"},
		{"role": "assistant", "content": "Your seat is booked."}]`)

	redactor, err := redact.New(redact.Options{})
	if err != nil {
		log.Fatal(err)
	}
	_, err = formats.Read(context.Background(), chat, func(s *session.Session) error {
		redacted, err := redactor.Session(s)
		if err != nil {
			return err
		}
		result := scoring.Score(redacted, scoring.DefaultWeights(), nil)
		fmt.Println(result.Band, "-", result.Findings[0].Summary)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: red - Reported success, but the last step had failed.
}
