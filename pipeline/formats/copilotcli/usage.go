package copilotcli

import "github.com/vitals/vitals/scoring/session"

type models map[string]struct {
	Usage usage `json:"usage"`
}

type usage struct {
	Input      int64 `json:"inputTokens"`  // with both kinds of cached ones
	Output     int64 `json:"outputTokens"` // with reasoning
	CacheRead  int64 `json:"cacheReadTokens"`
	CacheWrite int64 `json:"cacheWriteTokens"`
}

func (u usage) tokens() session.Tokens {
	u.Input = max(u.Input-u.CacheRead-u.CacheWrite, 0)
	return session.Tokens(u)
}

// addReport takes the usage that a shutdown gives. After a resume that is the
// whole session's, unless it is too small for that: then it is the last run's.
func (f *file) addReport(report models) {
	var total session.Tokens
	for _, model := range report {
		total = total.Plus(model.Usage.tokens())
	}
	written := f.main.outputTokens
	for _, t := range f.subagents {
		written += t.outputTokens
	}
	if total.Output < written || total.Total() < f.reported.Total() {
		total = total.Plus(f.reported)
	}
	f.reported = total
}

// settleTokens joins three accounts, of which a version writes one or two: each
// call's usage, each answer's output, and the shutdown's sum of all threads.
// What only the sum knows goes to the main thread.
func (f *file) settleTokens() {
	rest := f.reported
	for _, t := range f.subagents {
		t.Tokens.Output = max(t.Tokens.Output, t.outputTokens)
		rest = rest.Plus(session.Tokens{Input: -t.Tokens.Input, Output: -t.Tokens.Output, CacheRead: -t.Tokens.CacheRead, CacheWrite: -t.Tokens.CacheWrite})
	}
	own := f.main.Tokens
	f.main.Tokens = session.Tokens{
		Input: max(own.Input, rest.Input), Output: max(own.Output, rest.Output, f.main.outputTokens),
		CacheRead: max(own.CacheRead, rest.CacheRead), CacheWrite: max(own.CacheWrite, rest.CacheWrite),
	}
}
