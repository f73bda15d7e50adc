package hermes

import (
	"cmp"
	"math"

	"github.com/vitals/vitals/scoring/session"
)

// usage is a record's own: it has neither its subagents' nor its parent's.
type usage struct {
	Input      int64 `json:"input_tokens"`  // without the cached ones
	Output     int64 `json:"output_tokens"` // with reasoning
	CacheRead  int64 `json:"cache_read_tokens"`
	CacheWrite int64 `json:"cache_write_tokens"`

	ActualCost    float64 `json:"actual_cost_usd"`
	EstimatedCost float64 `json:"estimated_cost_usd"`
	CostStatus    string  `json:"cost_status"`
}

func totalTokens(records []*record) session.Tokens {
	var total session.Tokens
	for _, r := range records {
		total = total.Plus(session.Tokens{Input: r.Input, Output: r.Output, CacheRead: r.CacheRead, CacheWrite: r.CacheWrite})
	}
	return total
}

// totalCost returns nil where Hermes had no price. It writes 0 then, which
// doesn't mean free.
func totalCost(records []*record) *float64 {
	total, priced := 0.0, false
	for _, r := range records {
		if r.CostStatus == "unknown" && r.ActualCost == 0 {
			return nil
		}
		total += cmp.Or(r.ActualCost, r.EstimatedCost)
		priced = priced || r.CostStatus != "" || total > 0
	}
	if !priced || total < 0 || math.IsInf(total, 0) || math.IsNaN(total) {
		return nil
	}
	return &total
}
