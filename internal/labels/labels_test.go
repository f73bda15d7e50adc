package labels

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func outcomes(table *Table) string {
	var parts []string
	for _, label := range table.Labels {
		parts = append(parts, fmt.Sprint(label.ID, "=", label.Good))
	}
	return strings.Join(parts, " ")
}

func mustParse(t *testing.T, text string) *Table {
	t.Helper()
	table, err := parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

var sameTable = map[string]string{
	"commas":                "id,outcome\na,1\né,0\n",
	"tabs":                  "session_id\toutcome\na\tyes\né\tno\n",
	"semicolons":            "id;outcome\na;1,0\né;0,0\n",
	"header in any case":    "Session ID,OUTCOME (1 = good)\na,PASS\né,Fail\n",
	"true and false":        "id,label\na,TRUE\né,false",
	"other columns":         "note,outcome,id\n\"fine, really\",1,a\n\"two\nlines\",0,é\n",
	"blank rows":            "\n\nid,outcome\n\na,1\n,\n  \né,0\n,\n",
	"title":                 "Review of March, by team\n\nid;outcome\na;1\né;0\n",
	"separator hint":        "sep=;\nid;outcome\na;1\né;0\n",
	"comments":              "id,outcome\n# b,1\n#later\na,1\né,0\n",
	"no header":             "a,1\né,0\n",
	"header repeated":       "id,outcome\na,1\nid,outcome\né,0\n",
	"row repeated":          "id,outcome\na,1\na,yes\né,0\n",
	"total":                 "id,outcome\na,1\né,0\nTotal,1\n",
	"spaces and quotes":     "id, outcome\n \"a\" , 1\n'é\u00a0,\"0\"\n",
	"full-width digits":     "id,outcome\na,１\né,０\n",
	"Markdown":              "| id | outcome |\n| a | 1 |\n| é | 0 |\n",
	"byte-order mark, CRLF": "\ufeffid,outcome\r\na,1\r\né,0\r\n",
	"CR":                    "id,outcome\ra,1\ré,0\r",
	"Windows-1252":          "id,outcome\na,1\n\xe9,0\n",
	"UTF-16":                utf16("id\toutcome\r\na\t1\r\né\t0\r\n"),
}

func TestTableIsTheSameHoweverItWasSaved(t *testing.T) {
	t.Parallel()
	for name, text := range sameTable {
		if table, err := parse([]byte(text)); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := outcomes(table); got != "a=true é=false" || table.Unlabelled > 0 {
			t.Errorf("%s: got %s, and %d unlabelled", name, got, table.Unlabelled)
		}
	}
}

func TestIDCanBeATicketsNumber(t *testing.T) {
	t.Parallel()
	if got := outcomes(mustParse(t, "id,outcome\n#12,yes\n007,no\n")); got != "#12=true 007=false" {
		t.Errorf("got %s", got)
	}
}

func TestRowsWithNoOutcomeYetAreCounted(t *testing.T) {
	t.Parallel()
	table := mustParse(t, "id,outcome\na,1\nb,\nc,N/A\nd\n")
	if outcomes(table) != "a=true" || table.Unlabelled != 3 {
		t.Errorf("got %+v", table)
	}
}

func TestSpellingsOfAStratumAreOneStratum(t *testing.T) {
	t.Parallel()
	table := mustParse(t, "id,outcome,Stratum\na,1,café app\nb,0,Café  App.\nc,1,cafe\u0301 app\nd,0,ｃａｆé app\n")
	for _, label := range table.Labels {
		if label.Stratum != "café app" {
			t.Errorf("%s is in the stratum %q", label.ID, label.Stratum)
		}
	}
}

func TestAFolderIsRefusedAsOne(t *testing.T) {
	if _, err := ReadFile(t.TempDir()); err == nil || !strings.Contains(err.Error(), "name the file") {
		t.Errorf("got %v", err)
	}
}

func TestDoubtfulTableIsRefusedWithItsFileAndLine(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"":                               `labels.csv: found no header with the columns "id" and "outcome"`,
		"name,score,note\na,b,c\n":       "labels.csv: found no header",
		"id,outcome\n":                   "labels.csv: no row has an outcome",
		"PK\x03\x04":                     "labels.csv: this is a workbook; save it as CSV",
		"id,outcome\na,1\nb,maybe\n":     `labels.csv:3: the outcome "maybe" is none of`,
		"id,outcome\na,0.5\n":            `labels.csv:2: the outcome "0.5" is none of`,
		"id,outcome\n,1\n":               "labels.csv:2: the row has an outcome but no id",
		"id,outcome\na,1\n\na,0\n":       "labels.csv:4: a has the opposite outcome on line 2",
		"id,outcome\n\"a,1\nb,0\nc,1\n":  "labels.csv:2: a quote is not closed",
		"id,outcome,n\na,1,\"x\nb,0,y\n": "labels.csv:2: a quote is not closed",
	} {
		path := filepath.Join(t.TempDir(), "labels.csv")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := ReadFile(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzTableHasDistinctIDsOrIsRefused(f *testing.F) {
	for _, text := range sameTable {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		table, err := parse(data)
		if err != nil {
			if !strings.HasPrefix(err.Error(), ":") {
				t.Fatalf("%q doesn't continue a file's name", err)
			}
			return
		}
		seen := map[string]bool{"": true}
		for _, label := range table.Labels {
			if seen[label.ID] || label.Line < 1 {
				t.Fatalf("got %+v", label)
			}
			seen[label.ID] = true
		}
	})
}
