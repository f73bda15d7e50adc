package web

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/vitals/vitals/cmd/internal/selection"
	"github.com/vitals/vitals/internal/store"
)

const (
	defaultLimit = 50
	maxLimit     = 500
)

// A Query is what the parameters of a URL ask for.
type Query struct {
	store.Query
	Offset int
	// By is what a trend is grouped by.
	By string
}

// FilterParameters lists those that select sessions. Most are named as the flags of "vitals list".
func FilterParameters() []string {
	names := []string{"exact_model", "problem", "tool", "error"}
	for _, condition := range selection.Conditions {
		names = append(names, condition.Name)
	}
	return names
}

// ParseQuery reads the filter's parameters, and search, subagents, sort, reverse,
// limit, offset and by. An empty one, as a form sends it, counts as absent.
func ParseQuery(params url.Values) (q Query, err error) {
	q.Order, q.Limit, q.By = store.ByTime, defaultLimit, selection.Groupings()[0]
	q.Problem = store.ProblemKey{Signal: params.Get("problem"), Tool: params.Get("tool"), Error: params.Get("error")}
	q.WholeModel = params.Get("exact_model")
	setters := map[string]func(string) error{
		"search":    func(text string) error { q.Search = text; return nil },
		"subagents": func(text string) error { return setFlag(&q.Subagents, text) },
		"reverse":   func(text string) error { return setFlag(&q.Reverse, text) },
		"limit":     func(text string) error { return setNumber(&q.Limit, text, 1, maxLimit) },
		"offset":    func(text string) error { return setNumber(&q.Offset, text, 0, 1_000_000_000) },
		"sort": func(name string) (err error) {
			q.Order, err = selection.OneOf("orders", store.Orders, name)
			return err
		},
		"by": func(name string) (err error) {
			q.By, err = selection.OneOf("choices", selection.Groupings(), name)
			return err
		},
	}
	for _, condition := range selection.Conditions {
		setters[condition.Name] = func(value string) error { return condition.Set(&q.Filter, value) }
	}
	for _, name := range slices.Sorted(maps.Keys(setters)) {
		for _, value := range params[name] {
			if value = strings.TrimSpace(value); value == "" {
				continue
			}
			if err := setters[name](value); err != nil {
				return q, Invalid("the parameter %s is wrong: %v", name, err)
			}
		}
	}
	if q.Problem.Signal == "" && q.Problem != (store.ProblemKey{}) {
		return q, Invalid("the parameters tool and error go with problem, which names the problem's signal")
	}
	return q, nil
}

func setFlag(flag *bool, text string) (err error) {
	if *flag, err = strconv.ParseBool(text); err != nil {
		return Invalid("give true or false")
	}
	return nil
}

func setNumber(number *int, text string, least, most int) (err error) {
	if *number, err = strconv.Atoi(text); err != nil || *number < least || *number > most {
		return Invalid("give a whole number from %d to %d", least, most)
	}
	return nil
}
