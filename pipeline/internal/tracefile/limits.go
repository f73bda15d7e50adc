package tracefile

import "fmt"

// These bound the memory that loading a trace takes. An item is a line or an
// element of a list, and can take fifty times its bytes once it is decoded.
const (
	MaxBytes = 256 << 20
	maxItems = 2_000_000
)

// ErrTooLarge refuses a trace, in writing as in reading.
var ErrTooLarge = fmt.Errorf("larger than a trace's limit of %d MiB and %d million lines and list items", MaxBytes>>20, maxItems/1_000_000)

// fits leaves broken JSON for the decoding to name.
func fits(text []byte) bool {
	if len(text) > MaxBytes || len(text) <= maxItems {
		return len(text) <= MaxBytes
	}
	d := newDecoder(text)
	for items := 0; items <= maxItems; {
		within, _ := d.StackIndex(d.StackDepth())
		token, err := d.ReadToken()
		if err != nil {
			return true
		} else if within != '{' && token.Kind() != ']' {
			items++
		}
	}
	return false
}
