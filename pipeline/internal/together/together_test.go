package together

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
)

func TestThoseWhoComeDuringARunShareTheNextAndFailAlone(t *testing.T) {
	for name, c := range map[string]struct {
		poison int
		runs   []int
	}{"together": {-1, []int{2, 6, 2}}, "with a bad one": {2, []int{2, 6, 2, 2, 2, 2}}} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var runs []int
				release := make(chan struct{})
				g := New(5, func(_ context.Context, items []int) ([]int, error) {
					<-release
					if runs = append(runs, len(items)); slices.Contains(items, c.poison) {
						return nil, errors.New("poison")
					}
					return slices.Clone(items), nil
				})
				var callers sync.WaitGroup
				for i := range 5 {
					callers.Go(func() {
						out, err := g.Do(t.Context(), []int{i, 10 + i})
						if (err != nil) != (i == c.poison) || err == nil && !slices.Equal(out, []int{i, 10 + i}) {
							t.Errorf("caller %d got %v, %v", i, out, err)
						}
					})
					synctest.Wait()
				}
				gone, leave := context.WithCancel(t.Context())
				leave()
				if _, err := g.Do(gone, []int{99}); err == nil {
					t.Error("a caller who had left was served")
				}
				close(release)
				if callers.Wait(); !slices.Equal(runs, c.runs) {
					t.Errorf("the runs had %v items, want %v", runs, c.runs)
				}
			})
		})
	}
}
