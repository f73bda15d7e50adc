package dashboard

import (
	"maps"
	"net/url"
	"slices"

	"github.com/vitals/vitals/cmd/internal/terminal"
)

// A choice is a link among others.
type choice struct {
	Name, Link string
	Chosen     bool
}

// A selection is the part of a URL that chooses sessions. It has no empty values.
type selection url.Values

// selectionOf keeps these parameters of a query.
func selectionOf(query url.Values, names ...string) selection {
	s := selection{}
	for _, name := range names {
		if values := slices.DeleteFunc(slices.Clone(query[name]), func(value string) bool { return value == "" }); len(values) > 0 {
			s[name] = values
		}
	}
	return s
}

func (s selection) Get(name string) string { return url.Values(s).Get(name) }

// with takes pairs of a name and a value, which is "" to remove it.
func (s selection) with(pairs ...string) selection {
	changed := maps.Clone(s)
	for pair := range slices.Chunk(pairs, 2) {
		if changed[pair[0]] = pair[1:]; pair[1] == "" {
			delete(changed, pair[0])
		}
	}
	return changed
}

func (s selection) link(path string) string {
	if len(s) == 0 {
		return path
	}
	return path + "?" + url.Values(s).Encode()
}

// chips has a link that removes each of these parameters.
func (s selection) chips(path string, names ...string) (chips []choice) {
	for _, name := range names {
		for i, value := range s[name] {
			text := capital(name) + ": " + terminal.OneLine(value)
			if name == "signal" {
				text = "Finding: " + terminal.SignalTitle(value)
			}
			without := maps.Clone(s)
			if without[name] = slices.Delete(slices.Clone(s[name]), i, i+1); len(without[name]) == 0 {
				delete(without, name)
			}
			chips = append(chips, choice{Name: text, Link: without.link(path)})
		}
	}
	return chips
}
