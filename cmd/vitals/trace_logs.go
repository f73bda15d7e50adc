package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/pipeline/trace"
	"github.com/vitals/vitals/scoring/redact"
)

// An error names no more sessions than this, so no more are read.
const maxCandidates = 3

// traceOfLogs makes the trace of the input's one session, or of the one that id names.
func (a *app) traceOfLogs(ctx context.Context, redactor *redact.Redactor, in pipeline.Input, id string) (*trace.Trace, error) {
	path := in.Paths[0]
	// Claude Code keeps a session's subagents in a folder with the name of its log.
	if beside := filepath.Join(strings.TrimSuffix(path, filepath.Ext(path)), "subagents"); path != "-" && exists(beside) {
		in.Paths = append(in.Paths, beside)
	}

	var sessions []*redact.Session
	mains, enough := 0, errors.New("enough")
	logs, err := pipeline.Read(ctx, a.settings, in, func(s *redact.Session) *redact.Session { return s }, func(s *redact.Session) error {
		isMain := s.Content().ParentID == ""
		if isMain && !strings.HasPrefix(s.Content().ID, id) { // a database can hold thousands
			return nil
		}
		if sessions = append(sessions, s); isMain && id == "" {
			if mains++; mains > maxCandidates {
				return enough
			}
		}
		return nil
	})
	a.progress.Clear()
	if err != nil && !errors.Is(err, enough) {
		return nil, err
	} else if logs.Failed > 0 {
		return nil, errReported
	}
	family, err := pickFamily(sessions, nameOfFile(path), id)
	if err != nil {
		return nil, err
	}
	return trace.New(redactor, a.settings.Weights(nil), family[0], family[1:]...)
}

// pickFamily returns one session and then its subagents. With no id, it takes
// the only one whose parent is not among them.
func pickFamily(sessions []*redact.Session, file, id string) ([]*redact.Session, error) {
	ids, children, revisions := map[string]bool{}, map[string][]*redact.Session{}, map[string]bool{}
	sessions = slices.DeleteFunc(sessions, func(s *redact.Session) (isCopy bool) {
		isCopy, revisions[s.Revision()] = revisions[s.Revision()], true
		return isCopy
	})
	for _, s := range sessions {
		c := s.Content()
		ids[c.ID], children[c.ParentID] = true, append(children[c.ParentID], s)
	}
	family := slices.DeleteFunc(slices.Clone(sessions), func(s *redact.Session) bool {
		switch c := s.Content(); {
		case id == "":
			return ids[c.ParentID]
		case ids[id]: // a whole id wins
			return c.ID != id
		default:
			return !strings.HasPrefix(c.ID, id)
		}
	})
	if len(family) != 1 {
		return nil, notOneSession(family, file, id)
	}
	root := family[0]
	for i := 0; i < len(family); i++ {
		parent := family[i].Content().ID
		family = append(family, slices.DeleteFunc(children[parent], func(s *redact.Session) bool { return s == root })...)
		delete(children, parent)
	}
	return family, nil
}

func notOneSession(candidates []*redact.Session, file, id string) error {
	switch {
	case len(candidates) == 0 && id == "":
		return fmt.Errorf("%s holds no session", file)
	case len(candidates) == 0:
		return fmt.Errorf("%s holds no session with the id %q; \"vitals score\" lists its sessions", file, id)
	case candidates[0].Content().ID == candidates[1].Content().ID:
		return fmt.Errorf("%s holds several sessions with one id; \"vitals scan\" stores them under names of their own", file)
	}
	var names []string
	for _, s := range candidates[:min(len(candidates), maxCandidates)] {
		names = append(names, "\n  "+file+"#"+s.Content().ID)
	}
	return fmt.Errorf("%s holds several sessions, which \"vitals score\" lists; name one, such as:%s", file, strings.Join(names, ""))
}
