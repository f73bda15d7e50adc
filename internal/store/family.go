package store

import "context"

// Family returns key, and then the keys of that session's subagents of every depth.
func (s *Store) Family(ctx context.Context, key string) ([]string, error) {
	keys, seen := []string{key}, map[string]bool{key: true}
	for i := 0; i < len(keys); i++ {
		children, err := column[string](ctx, s.reader, `
			SELECT child.key FROM sessions parent
			JOIN sessions child ON child.parent_id = parent.id AND child.agent = parent.agent
			WHERE parent.key = $1 ORDER BY child.key`, keys[i])
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			if !seen[child] { // a log can claim that two sessions started each other
				keys, seen[child] = append(keys, child), true
			}
		}
	}
	return keys, nil
}
