package bridge

import (
	"context"
	"fmt"

	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
)

// shown is an analysis as a person saw it, without its texts. The session can
// go on before they rate it.
type shown struct {
	Key      string         `json:"key"`
	Revision string         `json:"revision"`
	Mode     scored.Mode    `json:"run_mode"`
	Result   scoring.Result `json:"result"`
}

// current scores the session as it stands, and returns it.
func (c *call) current(ctx context.Context) (*scored.Session, error) {
	key, err := c.score(ctx)
	if err != nil {
		return nil, err
	} else if key == "" {
		return nil, refuse("this session has no messages yet, or was forgotten; nothing was done")
	}
	return c.stored(ctx, key)
}

func (c *call) stored(ctx context.Context, key string) (*scored.Session, error) {
	sessions, err := c.scorer.Store.SessionsByKey(ctx, []string{key})
	if err != nil {
		return nil, err
	} else if len(sessions) == 0 {
		return nil, fmt.Errorf(`session %q is stored but could not be scored; run "vitals doctor"`, c.SessionID)
	}
	return &sessions[0], nil
}

// check is show for the model, which is not invited to rate.
func (c *call) check(ctx context.Context) error {
	s, err := c.current(ctx)
	if err != nil {
		return err
	}
	return c.print(ctx, s)
}

func (c *call) show(ctx context.Context) error {
	if err := c.check(ctx); err != nil {
		return err
	}
	c.out.Say("\nWas this right? /vitals useful or not-useful. Solved? /vitals yes or no.")
	return nil
}

func (c *call) print(ctx context.Context, s *scored.Session) error {
	detail, err := c.scorer.Store.Detail(ctx, s)
	if err != nil {
		return err
	}
	transcript, err := c.scorer.Store.Transcript(ctx, s.Key)
	if err != nil {
		return err
	}
	c.out.Session(detail, transcript.Content())

	c.reply.Shown = &shown{s.Key, s.Revision, s.Mode, s.Result}
	c.reply.Shown.Result.Findings = nil
	for _, f := range s.Findings {
		c.reply.Shown.Result.Findings = append(c.reply.Shown.Result.Findings, scoring.Finding{Signal: f.Signal, Points: f.Points, Blame: f.Blame, Weak: f.Weak})
	}
	return nil
}

// rate binds useful and not-useful to the analysis that was shown, and yes and
// no to the session as it stands.
func (c *call) rate(ctx context.Context) error {
	s, err := c.current(ctx)
	if err != nil {
		return err
	}
	verb := scored.Verb(c.Verb)
	if !verb.IsOutcome() {
		if c.Shown == nil || c.Shown.Key != s.Key {
			return refuse("no analysis of this session has been shown here, so nothing was recorded; type /vitals first")
		}
		s.Revision, s.Mode, s.Result = c.Shown.Revision, c.Shown.Mode, c.Shown.Result
	}
	desk, err := feedback.New(c.scorer.Store, c.settings)
	if err != nil {
		return err
	}
	rating, err := desk.Rate(ctx, s, feedback.Answer{Verb: verb, By: c.Person(c.settings)})
	if err == nil {
		c.out.Rated(s, rating)
	}
	return err
}
