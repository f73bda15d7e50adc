package git

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/signals"
)

const (
	// Of each kind of session, the newest so many are listed, and of those near
	// the repository, the newest so many are read.
	maxListed, maxRead = 2000, 100

	uncheckedSignal = "unchecked_edits"
)

// A suspect is a session that edited files of a change, and then ended red or
// ran nothing.
type suspect struct {
	scored.Session
	files []string
}

func (c *change) suspects(ctx context.Context, s *store.Store) (found []suspect, err error) {
	candidates, err := c.candidates(ctx, s)
	if err != nil {
		return nil, err
	}
	for i := range candidates {
		detail, err := s.Detail(ctx, &candidates[i])
		if err != nil {
			return nil, err
		} else if isVouchedFor(detail) {
			continue
		}
		// A subagent's edits are its parent's, but the parent may have checked them.
		isRed, editors := detail.Band == scoring.Red, []scored.Session{detail.Session}
		if isRed {
			editors = append(editors, detail.Subagents...)
		}
		var files []string
		for _, editor := range editors {
			edited, err := c.editedBy(ctx, s, editor, !isRed)
			if err != nil {
				return nil, err
			}
			files = append(files, edited...)
		}
		if slices.Sort(files); len(files) > 0 {
			found = append(found, suspect{detail.Session, slices.Compact(files)})
		}
	}
	return found, nil
}

// candidates leaves out the sessions of other projects, whose transcripts would
// take long to read.
func (c *change) candidates(ctx context.Context, s *store.Store) (all []scored.Session, err error) {
	worktrees, err := c.Worktrees(ctx)
	if err != nil {
		return nil, err
	}
	for _, filter := range []store.Filter{{Bands: []scoring.Band{scoring.Red}}, {Signal: uncheckedSignal}} {
		sessions, err := s.Sessions(ctx, store.Query{Filter: filter, Order: store.ByTime, Limit: maxListed})
		if err != nil {
			return nil, err
		}
		limit := len(all) + maxRead
		for _, session := range sessions {
			dir := realPath(session.Dir)
			isNear := session.Dir == "" || slices.ContainsFunc(worktrees, func(top string) bool { return isWithin(dir, top) || isWithin(top, dir) })
			if isListed := filter.Signal != "" && session.Band == scoring.Red; isNear && !isListed && len(all) < limit {
				all = append(all, session)
			}
		}
	}
	return all, nil
}

// isVouchedFor reports whether a person has said that the session, as it
// stands, solved its problem.
func isVouchedFor(d *scored.Detail) bool {
	return slices.ContainsFunc(d.Feedback, func(r scored.Rating) bool { return r.Verb == scored.Yes && r.Revision == d.Revision })
}

func (c *change) editedBy(ctx context.Context, s *store.Store, session scored.Session, onlyUnchecked bool) (files []string, err error) {
	transcript, err := s.Transcript(ctx, session.Key)
	if err != nil {
		return nil, err
	}
	for _, edit := range signals.Edits(transcript.Content()) {
		if onlyUnchecked && !edit.Unchecked {
			continue
		}
		if edit.Time.IsZero() {
			edit.Time = session.ActiveAt
		}
		for _, file := range c.namesOf(edit.File, session.Dir) {
			if held, err := c.holds(ctx, file, edit); err != nil {
				return nil, err
			} else if held {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

// namesOf turns an agent's path into git's, for each worktree that it is in.
func (c *change) namesOf(path, dir string) (names []string) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		dir, _ = os.UserHomeDir() // without one, the path stays relative
		path = rest
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if !filepath.IsAbs(path) {
		return nil
	}
	path = realPath(path)
	for _, folder := range c.folders {
		if name, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(name) {
			names = append(names, filepath.ToSlash(name))
		}
	}
	return names
}
