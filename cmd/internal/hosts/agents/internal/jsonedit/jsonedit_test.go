package jsonedit

import (
	"bytes"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"
)

func parsed(t *testing.T, text []byte) *Node {
	t.Helper()
	root, err := Parse(text)
	if err != nil {
		t.Fatalf("%v in %q", err, text)
	}
	return root
}

func TestAppendFollowsTheLayout(t *testing.T) {
	t.Parallel()
	for before, want := range map[string]string{
		"{}\n":                            "{\n  \"b\": [\n    1\n  ]\n}\n",
		"{\n}":                            "{\n  \"b\": [\n    1\n  ]\n}",
		`{"a":1.50}`:                      `{"a":1.50,"b":[1]}`,
		"{\n    \"a\": \"\\u00e9\"\n}":    "{\n    \"a\": \"\\u00e9\",\n    \"b\": [\n        1\n    ]\n}",
		BOM + "{\r\n\t\"a\" : 1\r\n}\r\n": BOM + "{\r\n\t\"a\" : 1,\r\n\t\"b\": [\r\n\t\t1\r\n\t]\r\n}\r\n",
	} {
		if got, err := parsed(t, []byte(before)).Append("b", []int{1}); err != nil || string(got) != want {
			t.Errorf("%q became %q, %v; want %q", before, got, err, want)
		}
	}
}

func TestRemoveTakesTheRightComma(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]string{"a": `{ "b": 2, "c": 3 }`, "b": `{ "a": 1, "c": 3 }`, "c": `{ "a": 1, "b": 2 }`} {
		if got := parsed(t, []byte(`{ "a": 1, "b": 2, "c": 3 }`)).Get(name).Remove(); string(got) != want {
			t.Errorf("without %s: got %s, want %s", name, got, want)
		}
	}
}

func FuzzRemoveUndoesAppend(f *testing.F) {
	for _, seed := range []string{`{"a": [1, {"b": []}], "a": {}}`, BOM + "{\r\n\t\"a\": [\r\n\t\t2 ]\r\n}", `{"a":1,}`, "{} {}", "// a\n{}", ""} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		root, err := Parse(text)
		valid := jsontext.Value(strings.TrimPrefix(string(text), BOM)).IsValid(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		if (err == nil) != valid {
			t.Fatalf("got %v for a text whose validity is %t", err, valid)
		}
		// Each container on the way down through the last items.
		for n, depth := root, 1; err == nil && (n.Kind == '{' || n.Kind == '['); n, depth = n.Items[len(n.Items)-1], depth+1 {
			longer, err := n.Append("new", map[string]int{"x": 1})
			if err != nil {
				t.Fatal(err)
			}
			added := parsed(t, longer)
			for range depth {
				added = added.Items[len(added.Items)-1]
			}
			back := added.Remove()
			if parsed(t, back); string(added.Get("x").JSON()) != "1" || len(n.Items) > 0 && !bytes.Equal(back, text) {
				t.Fatalf("%q became %q, and then %q", text, longer, back)
			}
			if len(n.Items) == 0 || depth > 20 {
				return
			}
		}
	})
}
