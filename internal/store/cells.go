package store

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// A fixedKey is a session's key that a map can compare without following a pointer.
type fixedKey [16]byte

func fixed(key string) (k fixedKey) {
	copy(k[:], key)
	return k
}

// A tally is all that one session adds to its cells.
type tally struct {
	standing
	value     string
	day       int64
	use       modelUse
	subagents []modelUse
}

// Cells sums up the selected sessions. Several cells can have the same value
// and day; they add up.
//
// It reads each table straight through, and joins and groups the rows itself.
// SQLite takes several times as long, and neither engine knows the user's time zone.
func (s *Store) Cells(ctx context.Context, f Filter, by Field, zone *time.Location) ([]Cell, error) {
	var (
		selected  []*tally
		standings []standing
		subagents map[string][]modelUse
		members   map[string]string
	)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) { selected, err = s.tallies(ctx, f, by, zone); return err })
	group.Go(func() (err error) { standings, err = s.standings(ctx); return err })
	if !f.Subagents { // else they count for themselves
		group.Go(func() (err error) { subagents, err = s.subagentUse(ctx); return err })
	}
	isFacet := by.IsFacet()
	if isFacet {
		group.Go(func() (err error) { members, err = s.facetMembers(ctx, string(by)); return err })
	}
	if err := group.Wait(); err != nil {
		return nil, fmt.Errorf("sum up sessions: %w", err)
	}

	byKey := make(map[fixedKey]*tally, len(selected))
	for _, t := range selected {
		byKey[t.key] = t
	}
	for _, standing := range standings {
		if t := byKey[standing.key]; t != nil {
			t.standing = standing
		}
	}
	for key, uses := range subagents {
		if t := byKey[fixed(key)]; t != nil {
			t.subagents = uses
		}
	}
	if isFacet {
		return facetCells(members, byKey), nil
	}
	sheet := sheet{index: map[place]int{}}
	for _, t := range selected {
		sheet.add(t.value, t)
	}
	return sheet.cells, nil
}

// facetCells works on the values in parallel, since each session is in several.
func facetCells(members map[string]string, byKey map[fixedKey]*tally) []Cell {
	values := slices.Sorted(maps.Keys(members))
	parts := make([][]Cell, len(values))
	var group sync.WaitGroup
	for i, value := range values {
		group.Go(func() {
			sheet := sheet{index: map[place]int{}}
			for key := range strings.SplitSeq(members[value], ",") {
				if t := byKey[fixed(key)]; t != nil {
					sheet.add(value, t)
				}
			}
			parts[i] = sheet.cells
		})
	}
	group.Wait()
	return slices.Concat(parts...)
}

func dayOf(t time.Time) int64 {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / 86400
}

type place struct {
	value, model string
	day          int64
}

type sheet struct {
	cells []Cell
	index map[place]int
}

func (s *sheet) at(p place) *Cell {
	i, known := s.index[p]
	if !known {
		i = len(s.cells)
		s.index[p], s.cells = i, append(s.cells, Cell{Value: p.value, Model: p.model, Day: p.day})
	}
	return &s.cells[i]
}

func (s *sheet) add(value string, t *tally) {
	if t.mode == "" { // it still waits for its score
		return
	}
	own := s.at(place{value, t.use.model, t.day})
	own.add(&t.standing)
	own.Usage.add(&t.use)
	for i := range t.subagents {
		s.at(place{value, t.subagents[i].model, t.day}).Usage.add(&t.subagents[i])
	}
}
