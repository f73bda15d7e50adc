package store

import (
	"slices"
	"strings"

	"github.com/vitals/vitals/scoring/session"
)

const skillFacet = "skill"

// skillsOf returns the skills that the agent loaded through a tool.
func skillsOf(s *session.Session) []string {
	var skills []string
	for i := range s.Events {
		e := &s.Events[i]
		if e.Inherited || !strings.EqualFold(e.Tool, "skill") && e.Tool != "skill_view" && e.Tool != "activate_skill" {
			continue
		}
		if at := slices.IndexFunc(e.Args, func(arg session.Arg) bool { return arg.Name == "name" || arg.Name == "skill" }); at >= 0 && e.Args[at].Value != "" {
			skills = append(skills, strings.Clone(indexable(e.Args[at].Value)))
		}
	}
	slices.Sort(skills)
	return slices.Compact(skills)
}
