package git

import (
	"context"
	"slices"
	"strings"
)

// A shorter text can turn up by chance.
const minTellingText = 12

// versions has a file's content on both sides of a change.
type versions struct{ before, after string }

// brings reports whether the change puts a text into a file: all its lines are
// there afterwards, and not all were before.
func (c *change) brings(ctx context.Context, file, text string) bool {
	if len(strings.TrimSpace(text)) < minTellingText {
		return false
	}
	v, known := c.versions[file]
	if !known {
		v = versions{c.content(ctx, c.base, file), c.content(ctx, c.tips, file)}
		c.versions[file] = v
	}
	// An edit can begin and end within a line, so its lines are parts of the file's.
	lines := slices.Collect(strings.Lines(text))
	isIn := func(version string) bool {
		return !slices.ContainsFunc(lines, func(line string) bool { return !strings.Contains(version, strings.TrimSpace(line)) })
	}
	return isIn(v.after) && !isIn(v.before)
}

func (c *change) content(ctx context.Context, revisions []string, file string) string {
	var all strings.Builder
	for _, revision := range revisions {
		content, _ := c.git(ctx, "cat-file", "blob", revision+":"+file) // none, where the file is absent
		all.WriteString(content + "\n")
	}
	return all.String()
}
