package outcome

import (
	"math"
	"strconv"
)

// Code reads an exit code that a log has as a number or as text. It returns nil
// for anything else.
func Code(text string) *int {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil || number != math.Trunc(number) || math.Abs(number) > math.MaxUint32 {
		return nil
	}
	return new(int(number))
}
