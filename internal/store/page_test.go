package store_test

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/internal/testenv/expect"
	"github.com/vitals/vitals/scoring"
)

func TestPagesJoinUpToTheWholeList(t *testing.T) {
	withStore(t, func(t *testing.T, f fixture) {
		random := rand.New(rand.NewPCG(6, 6))
		for i := range 60 {
			s := at(morning.Add(time.Duration(random.IntN(20))*time.Hour), talk(fmt.Sprint("s", i), "a", fmt.Sprint("word", i%3)))
			s.Model, s.Tokens.Input = fmt.Sprint("model-", i%2), random.Int64N(4)
			if i%7 == 0 {
				s.ParentID = "s1"
			}
			if i%11 == 0 {
				f.save(s, "") // it waits for its score
				continue
			}
			f.add(s, []float64{40, 41, 75, 100, 100, 100}[random.IntN(6)], []string{"gave_up", "tool_errors"}[random.IntN(2)])
		}
		filters := []store.Filter{
			{}, {Subagents: true}, {Model: "-1"}, {Signal: "gave_up"}, {Bands: []scoring.Band{scoring.Green}, Since: morning.Add(5 * time.Hour)},
		}
		for i := range 2 * len(filters) * len(store.Orders) {
			q := store.Query{Filter: filters[i%len(filters)], Order: store.Orders[i/len(filters)%len(store.Orders)], Reverse: i >= len(filters)*len(store.Orders)}
			if i%9 == 0 {
				q.Search = "WORD1"
			}
			whole, err := f.Sessions(t.Context(), q)
			expect.NoError(t, err)
			rest := whole
			for offset := new(0); offset != nil; {
				q.Limit = 1 + random.IntN(8)
				page, err := f.Page(t.Context(), q, *offset, time.Time{})
				expect.NoError(t, err)
				for _, session := range page.Sessions {
					if len(rest) == 0 || session.Key != rest[0].Key {
						t.Fatalf("%+v: the page at %d is not the list's", q, *offset)
					}
					rest = rest[1:]
				}
				offset = page.NextOffset
			}
			expect.Equal(t, len(rest) == 0 && len(whole) > 0, true)
		}
	})
}
