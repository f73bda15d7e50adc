package bridge

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/config"
	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/pipeline"
)

// credentials is the endpoint of the active Hermes home. The plugin looks it up
// only once a reply has asked for it.
type credentials struct {
	BaseURL string `json:"base_url"`
	APIKey  string `json:"api_key"`
	Model   string `json:"model"`
}

// A plan is what a notice announced. "deep" sends that, or nothing.
type plan struct {
	Revision    string `json:"revision"`
	Destination string `json:"destination"`
	// Seconds is how long the judge may take.
	Seconds int `json:"seconds"`
}

// A deepRun is a session with the judge that would read it.
type deepRun struct {
	*scored.Session
	pipeline *pipeline.Pipeline
	need     consent.Need
	model    string
}

// notice says what "deep" would send, and where. It sends nothing.
func (c *call) notice(ctx context.Context) error {
	return c.withJudge(ctx, func(run deepRun) error {
		if due, _, err := run.pipeline.Estimate(ctx, pipeline.Batch{Keys: []string{run.Key}}); err != nil {
			return err
		} else if due == 0 {
			c.out.Say("This model has judged the session as it stands, so nothing was sent.\n")
			return c.print(ctx, run.Session)
		}
		request, _, err := run.pipeline.Preview(ctx, run.Key)
		if err != nil {
			return err
		}
		c.out.Say("A deep run sends this session's redacted transcript, with its tool calls and results, to %s at %s: %s.",
			c.printable(run.model), run.need.Destination, terminal.Payload(request))
		if consent.Check(c.Root, run.need) == nil {
			// The client can try a few dialects, and can wait for the rate limit.
			c.reply.Plan = &plan{run.Revision, run.need.Destination, int((3*c.settings.Judge.Timeout + time.Minute).Seconds())}
			return nil
		}
		// Not from the chat: whoever types there needn't own this machine.
		c.say("Nothing was sent. To allow it, run this in a terminal:\n  vitals consent grant judge.send --for %s", run.need.Destination)
		return consent.Decide(c.Root, consent.Denied, run.need, "Hermes plugin")
	})
}

func (c *call) deep(ctx context.Context) error {
	return c.withJudge(ctx, func(run deepRun) error {
		if c.Plan == nil || c.Plan.Revision != run.Revision || c.Plan.Destination != run.need.Destination {
			return refuse("the session or the judge has changed since the notice, so nothing was sent; type /vitals deep again")
		}
		if err := run.pipeline.JudgeNow(ctx, run.Key); err != nil {
			return err
		}
		judged, err := c.stored(ctx, run.Key)
		if err != nil {
			return err
		}
		return c.print(ctx, judged)
	})
}

// withJudge calls do unless the plugin must first supply credentials. A judge
// that is set for vitals comes before Hermes' endpoint.
func (c *call) withJudge(ctx context.Context, do func(deepRun) error) error {
	settings := *c.settings
	if settings.Judge.BaseURL == "" {
		if !c.mayBorrow() {
			return refuse("no judge is set, so nothing was sent. Set judge.base_url and judge.model in %s, "+
				"or let vitals use this profile's endpoint and key by running this in a terminal:\n  vitals consent grant hermes.credentials", settings.File())
		} else if c.Credentials == nil {
			c.reply.WantsCredentials = true
			return nil
		} else if err := c.Credentials.lendTo(&settings); err != nil {
			return err
		}
	}
	if settings.Judge.Model == "" {
		return refuse("no judge model is set, so nothing was sent; set judge.model in %s", settings.File())
	}
	s, err := c.current(ctx)
	if err != nil {
		return err
	}
	p, err := pipeline.New(c.scorer.Store, &settings)
	if err != nil {
		return err
	}
	defer p.Close()
	return do(deepRun{s, p, settings.Need(consent.JudgeSend), settings.Judge.Model})
}

// mayBorrow is the gate of the capability hermes.credentials.
func (c *call) mayBorrow() bool {
	return consent.Check(c.Root, c.settings.Need(consent.HermesCredentials)) == nil
}

// lendTo leaves judge.model as it is, so that a cheaper model can be the judge.
func (from *credentials) lendTo(settings *config.Settings) error {
	if _, err := config.Destination(from.BaseURL); err != nil {
		return fmt.Errorf("the endpoint of this Hermes profile %w", err)
	}
	j := &settings.Judge
	j.BaseURL, j.APIKey, j.Model = from.BaseURL, strings.TrimSpace(from.APIKey), cmp.Or(j.Model, from.Model)
	return nil
}
