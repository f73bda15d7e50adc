package detect

import "strings"

var (
	vowels          = alphabetOf("aeiouyAEIOUY")
	passwordSymbols = alphabetOf("!@#$%^&*+?~")
)

// looksRandom tells a generated string from words and identifiers. Entropy
// can't do that at these lengths, so it splits the text where the case changes
// and asks how much of it could be pronounced.
func looksRandom(text string) bool {
	text = clip(text, valueWindow)
	var size, spoken, pieces, joints int
	for i := 0; i < len(text); {
		if !alnum[text[i]] {
			i++
			continue
		}
		start := i
		i = pieceEnd(text, i)
		if digits[text[start]] {
			touches := countTrue(letters[byteAt(text, start-1)], letters[byteAt(text, i)])
			if joints += touches; touches == 0 {
				continue // a date or a version
			}
		} else if isPronounceable(text[start:i]) {
			spoken += i - start
		}
		size += i - start
		pieces++
	}
	return size >= 6 && (2*spoken < size || joints >= 5 || pieces >= 5 && 3*pieces > size)
}

// pieceEnd returns the end of the number, word or acronym at i.
func pieceEnd(text string, i int) int {
	if digits[text[i]] {
		return digits.end(text, i)
	}
	capitals := upper.end(text, i)
	switch {
	case capitals-i <= 1:
		return lower.end(text, capitals)
	case lower[byteAt(text, capitals)]:
		return capitals - 1 // the last capital starts the next word
	}
	return capitals
}

func isPronounceable(piece string) bool {
	vowelCount, consonantRun := 0, 0
	for i := range len(piece) {
		if vowels[piece[i]] {
			vowelCount, consonantRun = vowelCount+1, 0
		} else if consonantRun++; consonantRun > 4 {
			return false
		}
	}
	return len(piece) >= 3 && 6*vowelCount >= len(piece)
}

func countTrue(conditions ...bool) (n int) {
	for _, condition := range conditions {
		if condition {
			n++
		}
	}
	return n
}

// looksChosen reports whether a word has what people put into a password and
// not into prose: digits or symbols among letters, or digits alone.
func looksChosen(word string) bool {
	switch {
	case len(word) < 4 || technicalWords.has(word):
		return false
	case !letters.occursIn(word):
		return digits.spells(word)
	}
	inner := strings.Trim(word, "!?*&@")
	return digits.occursIn(word) || passwordSymbols.occursIn(inner) || len(word) >= 12 && looksRandom(word)
}

// Distinctive reports whether a secret is unlikely to turn up by chance, so
// that every copy of it is the secret. "hunter2" is, and "postgres" is not.
func Distinctive(secret string) bool {
	switch {
	case len(secret) >= 20:
		return true
	case digits.spells(secret):
		return len(secret) >= 8 && !strings.HasPrefix("1234567890", secret)
	}
	return len(secret) >= 6 && looksChosen(secret) && !isNumberedName(secret) ||
		len(secret) >= 14 && letters.spells(secret) && !isName(secret)
}
