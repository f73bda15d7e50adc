package consent

import (
	"crypto/sha256"
	"fmt"
	"slices"
)

// A Capability is one thing that vitals does only with consent. Exactly one
// place in the code asks for each.
type Capability struct {
	Name string
	// Terms says what a grant allows. A grant is of these very words: when a
	// version needs more and changes them, it must ask again.
	Terms string
}

// The capabilities.
var (
	JudgeSend = Capability{"judge.send", "Send redacted transcripts, with their tool calls and results, to the judge's host"}
	JudgeAuto = Capability{"judge.auto", "Do so in the background, for sessions that have gone idle, within the daily budget"}

	ReplayLive        = Capability{"replay.live", "Send a redacted trace, with its tool calls, results and edits, to a model, within the daily budget"}
	ServerPush        = Capability{"server.push", "Send redacted sessions, with their tool calls and results, to a vitals server"}
	AlertsWebhook     = Capability{"alerts.webhook", "Post alerts, which hold figures and names but no text of a session, to the webhook's host"}
	HermesCredentials = Capability{"hermes.credentials", "Read the judge's endpoint and key from the active Hermes home"}
	AgentNudge        = Capability{"agent.nudge", "Add one short piece of advice to the context of a running agent that is stuck"}
)

// ThisMachine is the destination of the capabilities that send nothing out.
const ThisMachine = "this machine"

// All lists the capabilities.
func All() []Capability {
	return []Capability{JudgeSend, JudgeAuto, ReplayLive, ServerPush, AlertsWebhook, HermesCredentials, AgentNudge}
}

// Named returns the capability of that name.
func Named(name string) (Capability, bool) {
	at := slices.IndexFunc(All(), func(c Capability) bool { return c.Name == name })
	if at < 0 {
		return Capability{}, false
	}
	return All()[at], true
}

// A Need is a capability for one destination.
type Need struct {
	Capability
	// Destination is a scheme, a host and a port, or ThisMachine.
	Destination string
	// Named is set where the destination is no setting's, so a grant must name it.
	Named bool
}

// For returns the need of a capability for a destination that no setting gives.
func For(capability Capability, destination string) Need { return Need{capability, destination, true} }

func digest(parts ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", parts)))
}
