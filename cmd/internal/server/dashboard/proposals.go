package dashboard

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/feedback"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/signals"
)

// A proposalsPage is made of the weights' history alone, which holds signals'
// names and numbers: nothing of any session.
type proposalsPage struct {
	scoring.Weights
	StateVersion int64
	Pending      *proposalRow
	Past         []proposalRow // the newest first
	Signals      []weightRow

	most float64 // of all points that are shown
}

type proposalRow struct {
	scored.ProposalView
	CanRollBack bool
}

type weightRow struct {
	signals.Signal
	InForce         float64
	IsLearnt, IsOff bool
}

func (d *dashboard) proposals(v *visit) error {
	history, err := d.backend.Store.WeightHistory(v.ctx())
	if err != nil {
		return err
	}
	p := &proposalsPage{Weights: d.backend.Settings.Weights(history.Learnt), StateVersion: history.StateVersion, most: 1}
	for _, signal := range signals.All() {
		if signal.Tier == signals.Coaching {
			continue
		}
		points, isOn := p.Points[signal.Name]
		p.Signals = append(p.Signals, weightRow{signal, points, isOn && points != signal.Points, !isOn})
		p.most = max(p.most, points)
	}
	slices.SortStableFunc(p.Signals, func(a, b weightRow) int { return cmp.Compare(b.InForce, a.InForce) })

	approved := history.Latest(scored.Approved)
	for _, view := range slices.Backward(history.Views()) {
		row := proposalRow{view, approved != nil && approved.ID == view.ID}
		if view.Status != scored.Pending {
			p.Past = append(p.Past, row)
			continue
		}
		p.Pending = &row
		for _, change := range view.Changes {
			p.most = max(p.most, change.New)
		}
	}
	return d.show(v, http.StatusOK, "proposals", "Proposals", p)
}

// Share is the length of a weight's bar.
func (p *proposalsPage) Share(points float64) float64 { return min(points/p.most, 1) }

func (d *dashboard) decide(v *visit) error {
	v.back = "/proposals"
	form := v.r.PostForm
	ruling := feedback.Ruling{Action: scored.Action(form.Get("action")), Digest: form.Get("digest"), Acknowledged: form.Get("acknowledge") == "true"}
	var err error
	if ruling.Proposal, err = strconv.ParseInt(v.r.PathValue("number"), 10, 64); err != nil {
		return web.Fail(http.StatusNotFound, "no proposal has that number")
	}
	if ruling.StateVersion, err = strconv.ParseInt(form.Get("state_version"), 10, 64); err != nil {
		return web.Invalid("a decision needs the state version that you saw")
	}
	if !slices.Contains([]scored.Action{scored.Approve, scored.Reject, scored.Rollback}, ruling.Action) {
		return web.Invalid("the action must be approve, reject or rollback")
	}
	if _, err := d.backend.Decide(v.ctx(), v.Visitor.Token, ruling); err != nil {
		return err
	}
	return v.redirect(v.back + "?done=" + string(ruling.Action))
}
