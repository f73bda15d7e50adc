package terminal

import (
	"fmt"
	"strings"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/scoring"
)

// HostChanges is what install or uninstall did, or would do.
type HostChanges struct {
	Host    string              `json:"host"`
	Applied bool                `json:"applied"`
	Changes []hosts.Description `json:"changes"`
	Notes   []string            `json:"notes"`
}

// FileChanges prints diffs. It cuts no line, since a person is to approve them.
func (p *Printer) FileChanges(changes []hosts.Description) {
	for _, c := range changes {
		fmt.Fprintln(p.out, p.paint(bold, c.Action+" "+Clean(c.Path)))
		for line := range strings.Lines(Clean(c.Diff)) {
			style := faint
			switch line[0] {
			case '+':
				style = bandStyles[scoring.Green]
			case '-':
				style = bandStyles[scoring.Red]
			}
			fmt.Fprintln(p.out, "  "+p.paint(style, strings.TrimSuffix(line, "\n")))
		}
		if c.Backup != "" {
			fmt.Fprintln(p.out, "  Backup: "+Clean(c.Backup))
		}
		p.blank()
	}
}
