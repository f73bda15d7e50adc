package terminal

import (
	"cmp"
	"fmt"

	"github.com/vitals/vitals/internal/consent"
	"github.com/vitals/vitals/scoring"
)

// A ConsentStatus puts what the settings need beside what was granted.
type ConsentStatus struct {
	Capability string `json:"capability"`
	Terms      string `json:"terms"`
	// Needed is the destination in the settings, or "".
	Needed string `json:"needed"`
	// Granted says whether a grant covers that destination on today's terms.
	Granted    bool            `json:"granted"`
	Difference string          `json:"difference,omitzero"`
	Grants     []consent.Grant `json:"grants"`
}

// Consent prints each capability's standing.
func (p *Printer) Consent(statuses []ConsentStatus) {
	for i, s := range statuses {
		if i > 0 {
			p.blank()
		}
		standing := p.paint(faint, "not granted")
		if s.Granted {
			standing = p.paint(bandStyles[scoring.Green], "granted")
		}
		p.line("%s  %s", p.paint(bold, s.Capability), standing)
		p.hanging("  Allows   ", plain, s.Terms)
		if s.Needed != consent.ThisMachine && s.Capability != consent.ServerPush.Name {
			p.hanging("  Needed   ", plain, cmp.Or(OneLine(s.Needed), "for nothing yet: no destination is set"))
		}
		for _, grant := range s.Grants {
			p.hanging("  Granted  ", plain, OneLine(grant.Destination)+" on "+grant.GrantedAt.Local().Format("2 Jan 2006"))
		}
		if s.Difference != "" {
			p.hanging("  Changed  ", plain, OneLine(s.Difference))
		}
	}
}

// Decisions prints the consent log.
func (p *Printer) Decisions(decisions []consent.Decision) {
	p.line("%s", p.paint(faint, "WHEN              DECISION  CAPABILITY  DESTINATION"))
	for _, d := range decisions {
		label := d.At.Local().Format("2006-01-02 15:04") + "  " + fit(OneLine(string(d.Action)), 10) + fit(OneLine(d.Capability), max(len(d.Capability)+2, 12))
		p.hanging(label, plain, OneLine(cmp.Or(d.Destination, "all")+" ("+d.How+")"))
	}
}

// Ask prints what a grant would allow, and the question.
func (p *Printer) Ask(need consent.Need, difference string) {
	p.line("%s for %s", p.paint(bold, "vitals asks for "+need.Name), Clean(need.Destination))
	p.hanging("  ", plain, need.Terms+".")
	if difference != "" {
		p.hanging("  ", plain, "This is new: "+OneLine(difference)+".")
	}
	fmt.Fprint(p.out, "Allow this from now on? [y/N] ")
}
