package dashboard

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/pipeline/trends"
	"github.com/vitals/vitals/scoring"
)

func rowOf(key string, sessions int, mean float64) trends.Row {
	row := trends.Row{Key: key, Sessions: sessions, SmallSample: sessions < trends.SmallSample, LikeNext: true}
	row.Mean, row.Bands.Green = &trends.Interval{Value: mean, Low: max(mean-100/float64(sessions), 0), High: 100}, sessions
	return row
}

func chartOf(rows ...trends.Row) *scoreChart {
	return newScoreChart(&trends.Trend{By: trends.ByDay, Rows: rows}, scoring.DefaultWeights(), func(_, _ time.Time) string { return "" })
}

func TestTheCurveBreaksWhereNothingWasScored(t *testing.T) {
	c := chartOf(rowOf("2026-03-01", 20, 90), rowOf("2026-03-02", 20, 95), trends.Row{Key: "2026-03-03", Sessions: 1},
		rowOf("2026-03-04", 20, 80), rowOf("2026-03-09", 20, 90), rowOf("2026-03-10", 20, 90))
	if strings.Count(c.Curve, "M") != 2 || strings.Count(c.Curve, "L") != 2 || !c.Columns[3].IsAlone {
		t.Errorf("got the curve %s", c.Curve)
	}
	if first, second := c.Columns[0], c.Columns[1]; second.Y >= first.Y || c.Columns[4].Left != 0.8 {
		t.Errorf("a column is out of place: %+v", c.Columns)
	}
}

func TestEveryMeanIsInsideTheChartAndAboveItsFloor(t *testing.T) {
	for _, mean := range []float64{0.1, 35, 60, 70, 100} {
		for _, sessions := range []int{1, 500} {
			c := chartOf(rowOf("2026-03-01", sessions, mean))
			if col := c.Columns[0]; c.Floor >= mean || col.High < curveTop-1e-9 || col.Y < col.High || col.Low < col.Y || col.Low > curveBottom {
				t.Errorf("%d sessions of %v: floor %v, %+v", sessions, mean, c.Floor, col)
			}
		}
	}
}

func TestOfManyModelsTheMostUsedStayInTheirOrder(t *testing.T) {
	rows := busiest([]trends.Row{rowOf("a", 5, 99), rowOf("rare", 1, 98), rowOf("b", 7, 97), rowOf("c", 9, 96)}, 3)
	got := fmt.Sprint(rows[0].Key, rows[1].Key, rows[2].Key, len(rows), rows[0].LikeNext, rows[1].LikeNext)
	if want := "abc3 false true"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
