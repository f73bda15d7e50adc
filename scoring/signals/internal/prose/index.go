package prose

// An index finds the patterns that can begin at a word.
type index struct {
	patterns map[string][]pattern // by first word
	// openings has a bit for the stem key of each first word. It turns away most
	// words for less than a look into the map.
	openings [openingBits / 64]uint64
}

const openingBits = 1 << 12

func (x *index) add(key string, p pattern) {
	x.patterns[key] = append(x.patterns[key], p)
	bit := openingBit(stemKey(key))
	x.openings[bit/64] |= 1 << (bit % 64)
}

func (x *index) mayOpen(key string) bool {
	bit := openingBit(key)
	return x.openings[bit/64]>>(bit%64)&1 != 0
}

func openingBit(key string) (bit uint) {
	for i := range len(key) {
		bit = bit*61 + uint(key[i])
	}
	return bit % openingBits
}
