package git

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/vitals/vitals/cmd/internal/hosts"
	"github.com/vitals/vitals/internal/atomicfile"
)

const chainedSuffix = ".chained"

// Install plans the two hooks.
func (r *Repository) Install(plan *hosts.Plan, options hosts.Options) error {
	if info, err := os.Stat(r.Hooks); err == nil && !info.IsDir() {
		return fmt.Errorf("core.hooksPath is %s, which switches hooks off; unset it first", r.Hooks)
	}
	for _, name := range hookNames {
		h, block := r.hook(name), blockFor(plan.Env, name, options.Strict)
		var err error
		switch _, isStandIn := h.chained(); {
		case isStandIn:
			err = plan.Write(h.path, withBlock(h.text, block), 0o755)
		case h.takesBlock():
			err = plan.Edit(h.path, h.mode(), func(script []byte) ([]byte, error) { return withBlock(script, block), nil })
		default:
			err = h.planToChain(plan, block)
		}
		if err != nil {
			return err
		}
	}

	switch {
	case r.SharesHooks():
		plan.Note("Every repository whose core.hooksPath is %s gets these hooks.", r.Hooks)
	case !isWithin(realPath(r.Hooks), realPath(r.gitDir)):
		plan.Note("The hooks are in the worktree and name paths of this machine, so keep this change out of your commits.")
	}
	plan.Note(`The hooks know the sessions that vitals has scored. Install it into your agent too, or run "vitals scan" first.`)
	return nil
}

// Uninstall plans to leave the hooks as they were.
func (r *Repository) Uninstall(plan *hosts.Plan) error {
	for _, name := range hookNames {
		h := r.hook(name)
		if aside, isStandIn := h.chained(); isStandIn {
			plan.Steps = append(plan.Steps, hosts.Step{
				Description: hosts.Description{Action: "move", Path: aside, Diff: "@@ back to " + h.path + " @@\n"},
				Do:          func() error { return move(aside, h.path) },
			})
			plan.Prune = append(plan.Prune, r.Hooks+chainedSuffix)
		} else if h.block() != "" {
			if err := plan.Undo(h.path, withoutBlock); err != nil {
				return err
			}
		}
	}
	return nil
}

// asidePath returns where a hook moves to, from the hooks' folder. A file stays
// among its neighbours, which it may load. A link keeps its name, by which a
// shared script tells what to do, and its depth below the repository.
func (h hook) asidePath(isLink bool) string {
	if isLink {
		return "../" + filepath.Base(realPath(filepath.Dir(h.path))) + chainedSuffix + "/" + filepath.Base(h.path)
	}
	return filepath.Base(h.path) + chainedSuffix
}

func (h hook) resolve(aside string) string {
	return filepath.Join(realPath(filepath.Dir(h.path)), aside)
}

func standIn(aside string) string {
	return shebang + `chained=$(dirname "$0")/` + hosts.Quote(aside) + "\n" + `[ ! -x "$chained" ] || exec "$chained" "$@"` + "\n"
}

// chained returns the hook that h stands in for, if h is just as vitals wrote it.
func (h hook) chained() (path string, ok bool) {
	for _, aside := range []string{h.asidePath(false), h.asidePath(true)} {
		if _, err := os.Lstat(h.resolve(aside)); err == nil && string(anyBlock.ReplaceAll(h.text, nil)) == standIn(aside) {
			return h.resolve(aside), true
		}
	}
	return "", false
}

func (h hook) planToChain(plan *hosts.Plan, block string) error {
	aside := h.asidePath(h.isLink())
	target, script := h.resolve(aside), withBlock([]byte(standIn(aside)), block)
	if _, err := os.Lstat(target); !errors.Is(err, os.ErrNotExist) {
		return fmt.Errorf("%s must move to %s, which is taken; remove the one that you no longer need", h.path, target)
	}
	plan.Steps = append(plan.Steps, hosts.Step{
		Description: hosts.Description{Action: "move", Path: h.path, Diff: "@@ to " + target + "; a script in its place calls vitals, and then it @@\n"},
		Do: func() error {
			if err := move(h.path, target); err != nil {
				return err
			}
			if err := atomicfile.WriteMode(h.path, script, 0o755); err != nil {
				return errors.Join(err, move(target, h.path))
			}
			return nil
		},
	})
	return nil
}

// move renames a hook. A relative link that changes its folder is pointed anew.
func move(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	link, err := os.Readlink(from)
	if err != nil || filepath.IsAbs(link) {
		return os.Rename(from, to)
	}
	if link, err = filepath.Rel(realPath(filepath.Dir(to)), filepath.Join(realPath(filepath.Dir(from)), link)); err != nil {
		return err
	}
	draft := to + ".vitals-draft"
	if err := os.Symlink(link, draft); err != nil {
		return err
	}
	if err := os.Rename(draft, to); err != nil {
		return errors.Join(err, os.Remove(draft))
	}
	return os.Remove(from)
}
