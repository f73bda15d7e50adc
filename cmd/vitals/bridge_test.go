package main

import (
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/cmd/internal/hosts/hermes/bridge"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/testenv/judgemock"
)

func TestBridgeSendsOnlyWhatItsNoticeAnnounced(t *testing.T) {
	t.Parallel()
	onBothEngines(t, func(t *testing.T, u *user) {
		say, judge := hermesDatabase(t, u.path(".hermes"), "s"), judgemock.New(t, judgemock.Pass())
		u = u.with("VITALS_JUDGE_BASE_URL="+judge.URL, "VITALS_JUDGE_MODEL="+judgemock.Model)
		u.run("consent", "grant", "judge.send", "--yes")
		ask := func(action string, after bridge.Reply) bridge.Reply {
			request, err := json.Marshal(bridge.Request{Version: version, Action: action, Home: u.path(".hermes"), SessionID: "s", Plan: after.Plan})
			must(t, err)
			return decode[bridge.Reply](u.pipe(string(request), "bridge"))
		}

		holds(t, ask("deep", bridge.Reply{}).Error, "nothing was sent")
		notice := ask("notice", bridge.Reply{})
		say("Are you there?")
		equal(t, ask("sweep", bridge.Reply{}).Error, "")
		equal(t, u.show("s").Counts.HumanTurns, 2)
		holds(t, ask("deep", notice).Error, "changed since the notice")

		notice = ask("notice", bridge.Reply{})
		u.run("consent", "revoke", "judge.send")
		holds(t, ask("deep", notice).Error, "no consent")
		equal(t, len(judge.Requests()), 0)

		u.run("consent", "grant", "judge.send", "--yes")
		holds(t, ask("deep", notice).Text, "Judged by")
		equal(t, u.show("s").Mode, scored.DeepSuccess)
		equal(t, len(judge.Requests()), 1)
	})
}
