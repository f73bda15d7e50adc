package config

import (
	"strings"

	"github.com/vitals/vitals/scoring/session"
)

// A Price is what a model costs, in US dollars for a million tokens. What isn't
// given is negative.
type Price struct {
	Input, Output, CacheRead, CacheWrite float64
}

// Cost returns what tokens cost. It is unknown where they need a price that isn't given.
func (p *Price) Cost(t session.Tokens) (usd float64, known bool) {
	if p == nil {
		return 0, false
	}
	for _, part := range []struct {
		tokens int64
		price  float64
	}{{t.Input, p.Input}, {t.Output, p.Output}, {t.CacheRead, p.CacheRead}, {t.CacheWrite, p.CacheWrite}} {
		if part.tokens > 0 && part.price < 0 {
			return 0, false
		}
		usd += float64(part.tokens) * part.price / 1e6
	}
	return usd, true
}

// addPrice makes the setting for a key such as prices.gpt-4.1.input, or returns
// nil. These come from the file alone, as the model is part of the key.
func (s *Settings) addPrice(key string) *setting {
	rest, isPrice := strings.CutPrefix(key, "prices.")
	dot := strings.LastIndexByte(rest, '.')
	if !isPrice || dot <= 0 {
		return nil
	}
	if s.Prices == nil {
		s.Prices = map[string]*Price{}
	}
	model := rest[:dot]
	if s.Prices[model] == nil {
		s.Prices[model] = &Price{-1, -1, -1, -1}
	}
	p := s.Prices[model]
	field := map[string]*float64{"input": &p.Input, "output": &p.Output, "cache_read": &p.CacheRead, "cache_write": &p.CacheWrite}[rest[dot+1:]]
	if field == nil {
		return nil
	}
	s.table = append(s.table, &setting{key: key, value: number(field, 0, 1e6), about: "US dollars for a million tokens"})
	return s.table[len(s.table)-1]
}
