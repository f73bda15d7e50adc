package terminal

import (
	"strings"
	"testing"

	"github.com/vitals/vitals/internal/accuracy"
)

func TestADifferenceThatRoundsToNothingIsNoDrop(t *testing.T) {
	for points, want := range map[float64]string{-0.04: "+0.0", 0: "+0.0", -0.06: "-0.1", -10.04: "-10.0", 1.5: "+1.5"} {
		if got := signed(points); got != want {
			t.Errorf("signed(%g) = %s, want %s", points, got, want)
		}
	}
}

func TestAKappaThatRoundsToNothingHasNoSign(t *testing.T) {
	if got := estimateRow("kappa", &accuracy.Estimate{Value: -1e-16, Low: -0.001, High: 1}); !strings.HasSuffix(got, " 0.000  -0.001 to 1.000") {
		t.Errorf("got %q", got)
	}
}
