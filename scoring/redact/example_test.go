package redact_test

import (
	"fmt"
	"log"

	"github.com/vitals/vitals/scoring/redact"
	"github.com/vitals/vitals/scoring/session"
)

func Example() {
	redactor, err := redact.New(redact.Options{Patterns: []string{`customer (\d+)`}})
	if err != nil {
		log.Fatal(err)
	}
	redacted, err := redactor.Session(&session.Session{Events: []session.Event{
		{Kind: session.Human, Text: "Look up customer 4711. My password is hunter2."},
		{Kind: session.Assistant, Text: "Logging in with hunter2 and max_tokens=4096."},
	}})
	if err != nil {
		log.Fatal(err)
	}
	for _, event := range redacted.Content().Events {
		fmt.Println(event.Text)
	}
	// Output:
	// Look up customer [REDACTED:custom:1]. My password is [REDACTED:password:2].
	// Logging in with [REDACTED:password:2] and max_tokens=4096.
}
