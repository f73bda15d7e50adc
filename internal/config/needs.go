package config

import (
	"errors"

	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/scoring/judge"
)

// Need returns a capability with its destination in the settings, which may
// not be set.
func (s *Settings) Need(capability consent.Capability) consent.Need {
	need := consent.Need{Capability: capability}
	switch capability {
	case consent.JudgeSend, consent.JudgeAuto:
		need.Destination, _ = Destination(s.Judge.BaseURL) // checked when it was set
	case consent.ReplayLive:
		need.Destination, _ = Destination(s.replayURL())
	case consent.AlertsWebhook:
		need.Destination, _ = Destination(s.Alerts.URL)
	case consent.HermesCredentials, consent.AgentNudge:
		need.Destination = consent.ThisMachine
	}
	return need
}

// DestinationVariable names the variable that sets a capability's destination,
// or returns "" where none does.
func (s *Settings) DestinationVariable(capability consent.Capability) string {
	switch capability {
	case consent.JudgeSend, consent.JudgeAuto:
		return s.lookup("judge.base_url").variable()
	case consent.ReplayLive:
		return s.lookup("replay.base_url").variable()
	case consent.AlertsWebhook:
		return s.lookup("alerts.url").variable()
	}
	return ""
}

// Destination returns the scheme, host and port of a URL, which is what a grant
// covers. Its error continues a sentence that begins with the URL's source.
func Destination(url string) (string, error) {
	destination, err := judge.Destination(url)
	if err != nil {
		return "", errors.New("must look like https://host/path, with no user or password")
	}
	return destination, nil
}

func checkURL(url string) error {
	_, err := Destination(url)
	return err
}
