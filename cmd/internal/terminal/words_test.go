package terminal

import "testing"

func TestADifferenceThatRoundsToNothingIsNoDrop(t *testing.T) {
	for points, want := range map[float64]string{-0.04: "+0.0", 0: "+0.0", -0.06: "-0.1", -10.04: "-10.0", 1.5: "+1.5"} {
		if got := signed(points); got != want {
			t.Errorf("signed(%g) = %s, want %s", points, got, want)
		}
	}
}
