package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A Repository is one worktree of a git repository.
type Repository struct {
	// Hooks is where git looks for them. All worktrees share it, unless
	// core.hooksPath is relative.
	Hooks string

	top, gitDir string
}

// Open finds the repository that dir is in.
func Open(ctx context.Context, dir string) (*Repository, error) {
	top, err := (&Repository{top: dir}).git(ctx, "rev-parse", "--show-toplevel")
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("git is not on the PATH")
	} else if top = strings.TrimSuffix(top, "\n"); err != nil {
		return nil, fmt.Errorf("this works only inside a worktree: %w", err)
	}
	r := &Repository{top: realPath(top)}
	paths, err := r.git(ctx, "rev-parse", "--git-common-dir", "--git-path", "hooks")
	gitDir, hooks, _ := strings.Cut(strings.TrimSuffix(paths, "\n"), "\n")
	r.gitDir, r.Hooks = r.absolute(gitDir), r.absolute(hooks)
	return r, err
}

// SharesHooks reports whether the hooks are outside the repository, as with a
// core.hooksPath that is set for all of a person's repositories.
func (r *Repository) SharesHooks() bool {
	return !isWithin(realPath(r.Hooks), r.top) && !isWithin(realPath(r.Hooks), realPath(r.gitDir))
}

func (r *Repository) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(r.top, path)
}

func (r *Repository) git(ctx context.Context, args ...string) (string, error) {
	command := exec.CommandContext(ctx, "git", append([]string{"-C", r.top, "--literal-pathspecs", "-c", "log.showSignature=false"}, args...)...)
	command.WaitDelay = time.Second
	output, err := command.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		line, _, _ := bytes.Cut(failure.Stderr, []byte("\n"))
		return "", fmt.Errorf("git %s: %s", args[0], line)
	}
	return string(output), err
}

// Worktrees lists the folders in which this repository is checked out.
func (r *Repository) Worktrees(ctx context.Context) ([]string, error) {
	list, err := r.git(ctx, "worktree", "list", "--porcelain")
	folders := []string{r.top}
	for line := range strings.Lines(list) {
		if folder, ok := strings.CutPrefix(strings.TrimSuffix(line, "\n"), "worktree "); ok {
			folders = append(folders, realPath(folder))
		}
	}
	return folders, err
}

// realPath resolves the links in as much of a path as exists.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(realPath(parent), filepath.Base(path))
	}
	return path
}

func isWithin(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
