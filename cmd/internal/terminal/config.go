package terminal

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/vitals/vitals/internal/config"
)

// Settings prints each setting with its value and where that came from.
func (p *Printer) Settings(entries []config.Entry, file string) {
	const valueWidth = 26
	keyWidth := 0
	for _, entry := range entries {
		keyWidth = max(keyWidth, len(entry.Key))
	}
	p.line("%s", p.paint(faint, fit("SETTING", keyWidth)+"  "+fit("VALUE", valueWidth)+"  FROM"))
	for _, entry := range entries {
		value := cmp.Or(OneLine(entry.Value), "-")
		source := strings.Replace(entry.Source, file, filepath.Base(file), 1)
		if len(value) > valueWidth { // a path or a URL is of no use when cut
			fmt.Fprintf(p.out, "%s  %s\n", fit(entry.Key, keyWidth), value)
			entry.Key, value = "", ""
		}
		p.line("%s  %s  %s", fit(entry.Key, keyWidth), fit(value, valueWidth), p.paint(faint, source))
	}
	fmt.Fprintf(p.out, "\nSet them in variables, or in\n%s\n", Clean(file))
}
