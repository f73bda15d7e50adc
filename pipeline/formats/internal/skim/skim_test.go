package skim_test

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/skim"
)

var options = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

type header struct {
	Type string       `json:"type"`
	Time logfile.Time `json:"timestamp"`
}

// shouted embeds a Skimmer, and decodes itself in another way.
type shouted struct{ logfile.Text }

func (s *shouted) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	err := s.Text.UnmarshalJSONFrom(d)
	s.Text = logfile.Text(strings.ToUpper(string(s.Text)))
	return err
}

// A row has a field of each kind.
type row struct {
	header

	ID      logfile.Text   `json:"uuid"`
	Flag    bool           `json:"isMeta"`
	Maybe   *bool          `json:"ok"`
	Count   int64          `json:"n"`
	Cost    *float64       `json:"cost"`
	Raw     jsontext.Value `json:"raw"`
	List    []string       `json:"list"`
	Loud    shouted        `json:"loud"`
	Parent  *row           `json:"parent"`
	Message struct {
		Content chat.Content `json:"content"`
	} `json:"message"`
	Optioned struct {
		Count int64 `json:"n,string"`
	} `json:"optioned"`
}

var ordinary = []string{
	`{}`, `null`, " {\t\"type\" :\r\n\"a\" } ", `{"type":"a","type":null,"message":null,"ok":null,"raw":null,"uuid":null}`,
	`{"type":"a\n\"b\"\\\/\u00e9é","uuid":12.5e-3,"isMeta":true,"ok":false,"n":-0,"cost":0.5,"timestamp":"2026-01-02T03:04:05Z"}`,
	`{"type":"\ud83d\ude00 \ud83d \u0000","uuid":"\ud83d\ude00 \ud83d \u0000"}`, "{\"type\":\"\xff\",\"uuid\":\"\xc3\",\"\xff\":1}",
	`{"raw": {"a": [1, true]} ,"list":["a"],"loud":"a","parent":{"n":1},"parent":{"type":"a"},"optioned":{"n":"7"}}`,
	`{"other":[[],{},"!#[]\\",-1.0E+2,false,null],"a name that is longer than the name of any field":0}`,
	`{"message":{"content":"hello"}}`, `{"message":{"content":{"a": 1}}}`, `{"message":{"content":[]}}`,
	`{"message":{"content":[{"type":"tool_result","is_error":true,"content":[{"text":"a"},{"type":"image","source":{"media_type":"image/png","data":"AAAA"}}]}]}}`,
	`{"message":{"content":[{"type":"tool_use","input":{"a":"b"}},{"type":"image_url","image_url":"data:image/png;base64,AAAA"}]}}`,
}

var unusual = []string{
	``, `{`, `{"type"}`, `{"type":"a",}`, `{"type":"a"}{}`, "{}\x00", `{"a":[1,]}`, `{"a":[1}`, `{"a":tru}`, `{a:1}`,
	`{"a":01}`, `{"a":1.}`, `{"a":-}`, `{"a":1e}`, `{"a":NaN}`, `{"a":"\x"}`, `{"a":"\u12g4"}`, `{"a":"\u12`, `{"a":"cut`,
	"{\"a\":\"\t\"}", "{\"a\":\"a long text with a raw \x1f in it\"}",
	`[]`, `{"type":1}`, `{"isMeta":"yes"}`, `{"n":1.5}`, `{"n":9223372036854775808}`, `{"list":{}}`, `{"typ\u0065":"a"}`,
	`{"message":{"content":[1,null,{}]}}`, `{"a":` + strings.Repeat("[", skim.MaxDepth) + strings.Repeat("]", skim.MaxDepth) + `}`,
}

// skims reports whether data is skimmed, and checks the value if so.
func skims(t *testing.T, data []byte) bool {
	t.Helper()
	var got, want row
	if !skim.Into(data, &got, options) {
		return false
	}
	if err := json.Unmarshal(data, &want, options); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%.300q was skimmed as\n%+v\nand the general decoder gives (%v)\n%+v", data, got, err, want)
	}
	return true
}

func TestOrdinaryRowsAreSkimmed(t *testing.T) {
	for _, line := range ordinary {
		if !skims(t, []byte(line)) {
			t.Errorf("gave up on %q", line)
		}
	}
}

func TestUnusualRowsAreLeftToTheGeneralDecoder(t *testing.T) {
	for _, line := range unusual {
		if skims(t, []byte(line)) {
			t.Errorf("skimmed %q", line)
		}
	}
}

func TestEveryByteIsJudgedAlikeAtEveryPlaceInAWord(t *testing.T) {
	for c := range 256 {
		for before := range 9 {
			line := []byte(`{"type":"` + strings.Repeat("!", before) + string([]byte{byte(c)}) + `n#]]]]]]]]"}`)
			if isValid := json.Unmarshal(line, new(row), options) == nil; skims(t, line) != isValid {
				t.Errorf("%q: valid is %v, and skimming says otherwise", line, isValid)
			}
		}
	}
}

func TestRealRowsAreSkimmed(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "logs"), "claude-code", "projects", "*", "*.jsonl"))
	lines, skimmed := 0, 0
	for _, path := range paths {
		log, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(log) {
			if lines++; skims(t, line) {
				skimmed++
			}
		}
	}
	if skimmed <= lines*99/100 {
		t.Errorf("skimmed %d of %d lines", skimmed, lines)
	}
}

func FuzzSkimmingAgreesWithTheGeneralDecoder(f *testing.F) {
	for _, line := range append(ordinary, unusual...) {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, data []byte) { skims(t, data) })
}
