package bridge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/cmd/internal/terminal"
	"github.com/vitals/vitals/internal/consent"
)

const maxShownActivities = 3

// status fails where the store can't be read.
func (c *call) status(ctx context.Context) error {
	if err := c.open(ctx); err != nil {
		return err
	}
	overview, err := c.scorer.Store.Overview(ctx, ownSessions)
	if err != nil {
		return err
	}
	c.say("vitals %s answers, and has scored %s.", c.Bridge.Version, terminal.Count(overview.Sessions, "Hermes session"))
	c.say("State root: %s", c.Root)
	c.say("Hermes home: %s", c.Home)
	c.say("Judge: %s", c.judgeStatus())
	c.say("Granted: %s", c.grants())

	activities, err := c.Activities(time.Now().Add(-24 * time.Hour))
	activities = slices.DeleteFunc(activities, func(a hosts.Activity) bool { return a.Source != agent })
	if len(activities) > 0 {
		c.say("%s of the last day in %s; the latest:", terminal.Count(len(activities), "line"), c.ActivityFile())
	}
	for _, a := range activities[max(len(activities)-maxShownActivities, 0):] {
		c.say("%s %s", a.At.Local().Format("15:04"), a.Message)
	}
	return err
}

func (c *call) judgeStatus() string {
	switch destination := c.settings.Need(consent.JudgeSend).Destination; {
	case destination != "":
		return fmt.Sprintf("%s at %s", cmp.Or(c.settings.Judge.Model, "no model"), destination)
	case c.mayBorrow():
		return "this profile's endpoint"
	}
	return "none is set"
}

func (c *call) grants() string {
	record, err := consent.Load(c.Root)
	if err != nil {
		return err.Error()
	}
	var names []string
	for _, grant := range record.Grants {
		if names = append(names, grant.Capability); grant.Destination != consent.ThisMachine {
			names[len(names)-1] += " for " + grant.Destination
		}
	}
	return cmp.Or(strings.Join(names, ", "), "nothing")
}
