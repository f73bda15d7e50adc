package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/vitals/vitals/scoring/signals"
)

// A change is what is about to be committed or pushed.
type change struct {
	*Repository
	// files has, by its path in the repository, the time of each file's newest commit.
	files map[string]time.Time
	// base has the commits that the change builds on, and tips those that it ends in.
	base, tips []string
	// folders are the worktrees in which its files can have been edited.
	folders []string

	// What has been looked up, by file.
	settled  map[string]time.Time
	versions map[string]versions
}

const (
	index = ":0" // as a revision
	// A first push can be of a long history.
	maxPushedAge = 30 * 24 * time.Hour
)

func (r *Repository) newChange() *change {
	return &change{Repository: r, files: map[string]time.Time{}, settled: map[string]time.Time{}, versions: map[string]versions{}}
}

func (r *Repository) staged(ctx context.Context) (*change, error) {
	c := r.newChange()
	c.tips, c.folders = []string{index}, []string{r.top}
	names, err := r.git(ctx, "diff", "--cached", "--name-only", "--no-renames", "--no-relative", "-z")
	for name := range strings.FieldsFuncSeq(names, isNUL) {
		c.files[name] = time.Now()
	}
	if _, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "HEAD"); err == nil { // else this is the first commit
		c.base = []string{"HEAD"}
	}
	return c, err
}

func isNUL(r rune) bool { return r == 0 }

// pushed reads pre-push's input. The change is the commits that no remote has.
func (r *Repository) pushed(ctx context.Context, refs io.Reader) (c *change, err error) {
	c = r.newChange()
	known := []string{"--not", "--remotes"}
	for lines := bufio.NewScanner(refs); lines.Scan(); {
		// The local ref can have spaces, as in HEAD@{1 day ago}.
		if words := strings.Fields(lines.Text()); len(words) >= 4 && isObject(words[len(words)-3]) {
			if c.tips = append(c.tips, words[len(words)-3]); isObject(words[len(words)-1]) {
				known = append(known, words[len(words)-1])
			}
		}
	}
	if len(c.tips) == 0 { // only deletions, or nothing new
		return c, nil
	}
	commits := slices.Concat([]string{"--ignore-missing"}, c.tips, known, []string{"--"})

	since := fmt.Sprint("--max-age=", time.Now().Add(-maxPushedAge).Unix())
	log, err := r.git(ctx, slices.Concat([]string{"log", since, "--format=%x00/%ct", "--name-only", "--no-renames", "--root", "-z"}, commits)...)
	if err != nil {
		return nil, err
	}
	var committed time.Time
	for field := range strings.FieldsFuncSeq(log, isNUL) {
		if seconds, isHeader := strings.CutPrefix(field, "/"); isHeader { // no file's path starts so
			committed = unixTime(seconds)
		} else if name := strings.TrimPrefix(field, "\n"); committed.After(c.files[name]) {
			c.files[name] = committed
		}
	}
	list, err := r.git(ctx, slices.Concat([]string{"rev-list", "--boundary"}, commits)...)
	if err != nil {
		return nil, err
	}
	for line := range strings.FieldsSeq(list) {
		if commit, isBoundary := strings.CutPrefix(line, "-"); isBoundary {
			c.base = append(c.base, commit)
		}
	}
	c.folders, err = r.Worktrees(ctx)
	return c, err
}

// isObject is false for the zeros that stand for no object.
func isObject(id string) bool {
	return strings.Trim(id, "0") != "" && strings.Trim(id, "0123456789abcdef") == ""
}

func unixTime(seconds string) time.Time {
	n, _ := strconv.ParseInt(strings.TrimSpace(seconds), 10, 64) // no commit, so the epoch
	return time.Unix(n, 0)
}

// holds reports whether an edit of a file can be part of the change. It must be
// older than the file's newest commit. If it is older than the last one in the
// base too, as after a pull or a partial commit, its text decides.
func (c *change) holds(ctx context.Context, file string, edit signals.Edit) (bool, error) {
	edited := edit.Time.Truncate(time.Second) // as git's times are
	if newest, ok := c.files[file]; !ok || edited.After(newest) {
		return false, nil
	}
	if _, known := c.settled[file]; !known && len(c.base) > 0 {
		seconds, err := c.git(ctx, slices.Concat([]string{"log", "-1", "--format=%ct"}, c.base, []string{"--", file})...)
		if err != nil {
			return false, err
		}
		c.settled[file] = unixTime(seconds)
	}
	return edited.After(c.settled[file]) || c.brings(ctx, file, edit.Text), nil
}
