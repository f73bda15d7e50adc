package store

import (
	"database/sql"

	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/session"
)

// A Field is something that sessions can be grouped by.
type Field string

// The fields. A session can have any number of tools, tags and skills.
const (
	NoField   Field = ""
	ByModel   Field = "model"
	ByAgent   Field = "agent"
	ByProject Field = "project"
	ByTool    Field = toolFacet
	ByTag     Field = tagFacet
	BySkill   Field = skillFacet
)

// Fields lists the fields.
var Fields = []Field{ByModel, ByAgent, ByProject, ByTool, ByTag, BySkill}

// IsFacet reports whether a session can have several values of the field.
func (f Field) IsFacet() bool { return f == ByTool || f == ByTag || f == BySkill }

// A Cell sums up the sessions that have one value of a field, on one day.
type Cell struct {
	Value string
	// Day counts the days since 1970, in the time zone that was asked for.
	Day int64

	Sessions, Green, Yellow, Red int
	// Sum and SumOfSquares are of the canonical scores.
	Sum, SumOfSquares float64
	// Deep counts the judged sessions. Failed and Unavailable count those of
	// the rest for which that was tried.
	Deep, Failed, Unavailable int

	// Usage is of the model that is named, and includes subagents'.
	Model string
	Usage Usage
}

// Usage is what some sessions of one model used.
type Usage struct {
	Tokens int64
	// Costed counts the sessions whose logs record a cost, and CostUSD sums it.
	Costed  int
	CostUSD float64
	// Priceable counts the others whose logs have tokens, and Uncosted sums those.
	Priceable int
	Uncosted  session.Tokens
	// Logs counts all of them, subagents' too.
	Logs int
}

// A modelUse is what one log used.
type modelUse struct {
	model  string
	tokens session.Tokens
	cost   sql.NullFloat64
}

const modelUseColumns = `c.model, c.input_tokens, c.output_tokens, c.cache_read_tokens, c.cache_write_tokens, c.cost_usd`

func (m *modelUse) fields() []any {
	return []any{&m.model, &m.tokens.Input, &m.tokens.Output, &m.tokens.CacheRead, &m.tokens.CacheWrite, &m.cost}
}

func (u *Usage) add(m *modelUse) {
	t, sum := &m.tokens, &u.Uncosted
	u.Logs, u.Tokens = u.Logs+1, u.Tokens+t.Input+t.Output+t.CacheRead+t.CacheWrite
	if m.cost.Valid {
		u.Costed, u.CostUSD = u.Costed+1, u.CostUSD+m.cost.Float64
	} else if t.Input+t.Output > 0 {
		u.Priceable++
		sum.Input, sum.Output = sum.Input+t.Input, sum.Output+t.Output
		sum.CacheRead, sum.CacheWrite = sum.CacheRead+t.CacheRead, sum.CacheWrite+t.CacheWrite
	}
}

// A standing is a session's canonical score, and what came of judging it.
type standing struct {
	key   fixedKey
	score sql.NullFloat64
	band  string
	mode  scored.Mode
}

func (c *Cell) add(s *standing) {
	c.Sessions, c.Sum, c.SumOfSquares = c.Sessions+1, c.Sum+s.score.Float64, c.SumOfSquares+s.score.Float64*s.score.Float64
	switch scoring.Band(s.band) {
	case scoring.Green:
		c.Green++
	case scoring.Yellow:
		c.Yellow++
	case scoring.Red:
		c.Red++
	}
	switch s.mode {
	case scored.DeepSuccess:
		c.Deep++
	case scored.DeepFailed:
		c.Failed++
	case scored.DeepUnavailable:
		c.Unavailable++
	}
}
