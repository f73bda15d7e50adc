package chat

import (
	"github.com/vitals/vitals/pipeline/formats/internal/outcome"
	"github.com/vitals/vitals/scoring/session"
)

// Result returns the event for a tool's output, with the log's error flag or
// nil. It trusts a flag that says failed. One that says otherwise is often a
// harness's default, so an exit code still counts.
func Result(callID string, body Content, failed *bool) session.Event {
	e := outcome.Result(callID, body.Text())
	e.Attachments = body.Attachments()
	switch {
	case failed == nil:
	case *failed && e.Outcome == session.Rejected: // a harness flags that too
	case *failed:
		e.Outcome = session.Failed
	case e.ExitCode == nil:
		e.Outcome = session.OK
	}
	return e
}
