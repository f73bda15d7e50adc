// Package align lines up two lists whose items can be equal, alike or unrelated.
package align

import (
	"math/bits"
	"slices"
)

// An Item is what the alignment knows of one thing.
type Item struct {
	// Only items of one Class are paired, and those with one Content are equal.
	Class, Content uint64
	// Words has a bit for each word, to tell how alike two items are.
	Words [2]uint64
	// Weight says how much it matters that the item is paired well.
	Weight int32
}

// A Match is a place in each list.
type Match struct{ A, B int }

// The best pairing of two stretches takes the product of their lengths. Past
// this length they are cut up, which keeps the time about linear.
const window = 512

// Matches returns the pairs, rising in both lists.
func Matches(a, b []Item) []Match {
	m := matcher{a: a, b: b}
	from := Match{}
	if max(len(a), len(b)) > window {
		for _, anchor := range anchors(a, b) {
			m.stretch(from, anchor)
			m.found, from = append(m.found, anchor), Match{anchor.A + 1, anchor.B + 1}
		}
	}
	m.stretch(from, Match{len(a), len(b)})
	return m.found
}

type matcher struct {
	a, b  []Item
	found []Match
	table []int32
}

// stretch pairs what lies from one place up to another.
func (m *matcher) stretch(from, to Match) {
	for from.A < to.A && from.B < to.B {
		if m.a[from.A].Content == m.b[from.B].Content {
			m.found, from = append(m.found, from), Match{from.A + 1, from.B + 1}
			continue
		}
		// A short side leaves room for more of the other.
		rows, columns := to.A-from.A, to.B-from.B
		rows, columns = min(rows, window*window/min(columns, window)), min(columns, window*window/min(rows, window))
		from = m.best(from, Match{from.A + rows, from.B + columns}, to)
	}
}

// best takes the pairing of the most worth between from and edge, and returns
// how far it got. Where edge falls short of end, it trusts only the first half.
func (m *matcher) best(from, edge, end Match) Match {
	a, b := m.a[from.A:edge.A], m.b[from.B:edge.B]
	width := len(b) + 1
	m.table = slices.Grow(m.table[:0], (len(a)+1)*width)[:(len(a)+1)*width]
	rest := m.table // the worth of pairing a[i:] with b[j:] is at i*width+j
	clear(rest)
	for i := len(a) - 1; i >= 0; i-- {
		row, below := rest[i*width:], rest[(i+1)*width:]
		for j := len(b) - 1; j >= 0; j-- {
			row[j] = max(row[j+1], below[j], below[j+1]+worth(&a[i], &b[j]))
		}
	}

	rows, columns := len(a), len(b)
	if edge.A < end.A {
		rows /= 2
	}
	if edge.B < end.B {
		columns /= 2
	}
	i, j := 0, 0
	for i < rows && j < columns {
		switch here, gain := rest[i*width+j], worth(&a[i], &b[j]); {
		case gain > 0 && here == rest[(i+1)*width+j+1]+gain:
			m.found = append(m.found, Match{from.A + i, from.B + j})
			i, j = i+1, j+1
		case here == rest[(i+1)*width+j]:
			i++
		default:
			j++
		}
	}
	return Match{from.A + i, from.B + j}
}

// worth is 0 for items that can't be paired. It grows with the square of their
// likeness, so that one true pair outweighs several chance ones.
func worth(a, b *Item) int32 {
	const chance, alike, equal = 1, 48, 64
	switch {
	case a.Class != b.Class:
		return 0
	case a.Content == b.Content:
		return a.Weight * equal
	}
	shared := int32(bits.OnesCount64(a.Words[0]&b.Words[0]) + bits.OnesCount64(a.Words[1]&b.Words[1]))
	all := int32(bits.OnesCount64(a.Words[0]|b.Words[0])+bits.OnesCount64(a.Words[1]|b.Words[1])) + 1
	return a.Weight * (chance + alike*shared*shared/(all*all))
}
