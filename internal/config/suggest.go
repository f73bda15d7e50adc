package config

import (
	"fmt"
	"strings"
)

// suggest offers the name that was probably meant, or else the fallback.
func suggest(wrong string, names []string, fallback string) string {
	wrong = strings.ToLower(wrong)
	best, bestDistance := "", min(len(wrong)/3+1, 4)
	for _, name := range names {
		distance := editDistance(wrong, name)
		if strings.HasSuffix(name, "."+wrong) { // its [table] line is missing
			distance = 1
		}
		if distance < bestDistance {
			best, bestDistance = name, distance
		}
	}
	if best == "" {
		return fallback
	}
	return fmt.Sprintf("did you mean %q?", best)
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
