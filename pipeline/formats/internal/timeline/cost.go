package timeline

// No call costs this much, and a sum of greater numbers could overflow.
const maxCallUSD = 1e6

// Spent adds the cost of one call. Hosts write 0 for a price that they don't
// know, so that leaves the session without a cost.
func (b *Builder) Spent(usd float64) {
	if usd > 0 && usd < maxCallUSD {
		b.AddCost(&usd)
	}
}
