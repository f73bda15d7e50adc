package prose

import (
	"hash/maphash"
	"slices"
	"strings"
	"unicode/utf8"
)

// Words are compared by this many characters, which evens out most endings.
const stemRunes = 5

// A Bag is a set of words or of runs of words.
type Bag []uint64

var seed = maphash.MakeSeed() // hashes are only compared, so results don't depend on it

var functionWords = setOf(`a an the i you we it is are am was were be been to of and or in on at for with from by as that this these those
	my your our me us do does did can could would will should please just so but not no yes what how there have has had about
	el la los las de del que y en un una por favor para con es lo se le les des du et est pour avec dans je tu vous ce
	der die das und ist ein eine bitte ich mit den zu von im o os um uma do da em il di che per и в на не что я с это`)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[fold(word)] = true
	}
	return set
}

// Topics returns the stems of the words that carry meaning.
func (t Text) Topics() Bag {
	var bag Bag
	for _, sentence := range t {
		for _, word := range sentence.Words {
			if !functionWords[word] {
				bag = append(bag, maphash.String(seed, stem(word)))
			}
		}
	}
	return bag.normalised()
}

// stem leaves names and numbers whole: order_1041 is not order_1042.
func stem(word string) string {
	if strings.ContainsAny(word, "0123456789_") {
		return word
	}
	word = strings.TrimSuffix(word, "s")
	end := 0
	for range stemRunes {
		_, size := utf8.DecodeRuneInString(word[end:])
		end += size
	}
	return word[:end]
}

// Runs returns each run of three words, or the one run of a shorter sentence.
func (t Text) Runs() Bag {
	const run, prime = 3, 1099511628211
	words := 0
	for _, sentence := range t {
		words += len(sentence.Words)
	}
	bag := make(Bag, 0, words)
	for _, sentence := range t {
		var first, second uint64
		for i, word := range sentence.Words {
			third := maphash.String(seed, word)
			if i >= run-1 || i == len(sentence.Words)-1 {
				bag = append(bag, (first*prime+second)*prime+third)
			}
			first, second = second, third
		}
	}
	return bag.normalised()
}

func (b Bag) normalised() Bag {
	slices.Sort(b)
	return slices.Compact(b)
}

// Shared counts the members of both bags.
func (b Bag) Shared(other Bag) int {
	shared := 0
	for i, j := 0, 0; i < len(b) && j < len(other); {
		switch {
		case b[i] < other[j]:
			i++
		case b[i] > other[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return shared
}

// Common returns the members of both bags.
func (b Bag) Common(other Bag) Bag {
	return slices.DeleteFunc(slices.Clone(b), func(member uint64) bool {
		_, found := slices.BinarySearch(other, member)
		return !found
	})
}

// Likeness is 1 for equal bags and 0 for bags with nothing in common.
func (b Bag) Likeness(other Bag) float64 {
	shared := b.Shared(other)
	return float64(shared) / float64(max(len(b)+len(other)-shared, 1))
}
