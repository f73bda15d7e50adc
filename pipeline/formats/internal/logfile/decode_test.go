package logfile

import (
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/google/go-cmp/cmp"
)

type part struct {
	Name  string   `json:"name"`
	Done  *bool    `json:"done"`
	Cost  *float64 `json:"cost"`
	Count int64    `json:"count"`
	Parts parts    `json:"parts"`
}

type parts []part

func (p *parts) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	*p, err = Objects(d, func(p *part) bool { return p.Name != "" })
	return err
}

func TestFieldOfTheWrongTypeCostsOnlyItself(t *testing.T) {
	t.Parallel()
	for data, want := range map[string]part{
		`{"name":[1],"done":true,"cost":0.5,"count":3}`:  {Done: new(true), Cost: new(0.5), Count: 3},
		`{"done":"yes","cost":{},"count":[],"name":"a"}`: {Name: "a"},
		`{"count":"12"}`:                                      {Count: 12},
		`{"count":1e99,"parts":7,"name":"a"}`:                 {Name: "a"},
		`{"parts":[{"done":1,"name":"a"},2,{},{"name":"b"}]}`: {Parts: parts{{Name: "a"}, {Name: "b"}}},
	} {
		var got part
		if err := Unmarshal([]byte(data), &got); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: got %+v, %v", data, got, err)
		}
	}
}

func TestTimeIsReadInEachSpelling(t *testing.T) {
	t.Parallel()
	at := time.Date(2026, 3, 1, 10, 0, 0, 0, time.UTC)
	for want, spellings := range map[time.Time][]string{
		at: {
			`"2026-03-01T10:00:00Z"`, `"2026-03-01 12:00:00+02:00"`, `"2026-03-01T12:00:00.000+0200"`, `"2026-03-01 12:00:00+02"`,
			`"2026-03-01 10:00:00 UTC"`, `"2026-03-01 12:00:00 +0200"`, `"` + at.Local().Format(time.DateTime) + `"`,
			`1772359200`, `"1772359200"`, `1772359200000`, `1772359200000000`, `1772359200000000000`,
		},
		at.Add(250 * time.Millisecond): {`1772359200.25`, `"2026-03-01T10:00:00.250Z"`},
		{}:                             {`null`, `""`, `"soon"`, `"NaN"`, `"Inf"`, `0`, `-1`, `{}`, `"0001-01-01T00:00:00Z"`, `"9999-12-31T00:00:00Z"`},
	} {
		for _, spelling := range spellings {
			var got Time
			if err := Unmarshal([]byte(spelling), &got); err != nil || !got.At.Equal(want) {
				t.Errorf("%s: got %v, %v; want %v", spelling, got.At, err, want)
			}
		}
	}
}
