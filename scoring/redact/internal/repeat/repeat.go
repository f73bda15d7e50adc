// Package repeat finds the copies of known strings in a text.
package repeat

import (
	"iter"
	"slices"
	"strings"
)

// The sizes of the strings that a Finder looks for. The upper one bounds the
// work at each byte of a text.
const (
	MinSize = 6
	MaxSize = 4096
)

// A copy of MinSize bytes covers a whole probe wherever it stands, so the
// filter reads only every third offset.
const (
	probeSize  = 4
	stride     = MinSize - probeSize + 1
	filterBits = 15
)

// A Finder looks for many strings at once. A filter on their first bytes lets
// most of a text pass, and a binary search decides the rest, so thousands of
// strings with one prefix cost little more than one.
type Finder struct {
	// filter has bit n set for the probe at offset n of any string.
	filter [1 << filterBits]uint8
	sorted []string
	// shorter holds for each string the index of the longest other one that
	// it starts with, or -1.
	shorter []int
}

// NewFinder returns a finder for those of the strings whose size is in range.
func NewFinder(strs iter.Seq[string]) *Finder {
	f := new(Finder)
	for s := range strs {
		if len(s) >= MinSize && len(s) <= MaxSize {
			f.sorted = append(f.sorted, s)
			for offset := range stride {
				f.filter[hash(s[offset:])] |= 1 << offset
			}
		}
	}
	slices.Sort(f.sorted)
	for i, s := range f.sorted {
		f.shorter = append(f.shorter, f.prefixOf(s, i-1))
	}
	return f
}

// All yields, for each offset at which any of the strings stands, that offset
// and the longest one.
func (f *Finder) All(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for probe := f.nextProbe(text, 0); probe >= 0; probe = f.nextProbe(text, probe+stride) {
			offsets := f.filter[hash(text[probe:])]
			for at := max(0, probe-stride+1); at <= probe; at++ {
				if offsets>>(probe-at)&1 == 0 {
					continue
				}
				if i := f.longestAt(text[at:]); i >= 0 && !yield(at, f.sorted[i]) {
					return
				}
			}
		}
	}
}

func (f *Finder) nextProbe(text string, at int) int {
	for ; at+probeSize <= len(text); at += stride {
		if f.filter[hash(text[at:at+probeSize])] != 0 {
			return at
		}
	}
	return -1
}

func (f *Finder) longestAt(text string) int {
	i, exact := slices.BinarySearch(f.sorted, text)
	if exact {
		return i
	}
	return f.prefixOf(text, i-1)
}

// prefixOf returns the index of the longest string that text starts with, or
// -1. The string at i is the last that sorts before text, so every prefix of
// text is a prefix of that one too.
func (f *Finder) prefixOf(text string, i int) int {
	for i >= 0 && !strings.HasPrefix(text, f.sorted[i]) {
		i = f.shorter[i]
	}
	return i
}

func hash(s string) uint32 {
	_ = s[3]
	return (uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24) * 0x9e3779b1 >> (32 - filterBits)
}
