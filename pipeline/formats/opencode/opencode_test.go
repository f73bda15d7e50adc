package opencode

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

const ownFields = `"id":"ses_1","directory":"/shop","title":"Rounding","time":{"created":1000}`

// A turn is the fields of a message, and then those of each part.
type turn []string

func tool(name, state string) string {
	return fmt.Sprintf(`"type":"tool","tool":%q,"callID":"c","state":{"input":{"command":"make"},%s}`, name, state)
}

var conversation = []turn{
	{`"role":"user","summary":{"diffs":[]}`, `"type":"text","text":"Fix it"`, `"type":"text","synthetic":true,"text":"Read a.go"`,
		`"type":"file","mime":"image/png","url":"data:image/png;base64,AAAA"`, `"type":"file","mime":"text/plain","url":"file:///a.go"`},
	{`"role":"assistant","modelID":"m1","cost":0.5,"tokens":{"total":10,"input":4,"output":2,"reasoning":1,"cache":{"read":3}}`,
		`"type":"reasoning","text":"Hm"`, tool("bash", `"status":"completed","output":"no","metadata":{"exit":2}`), tool("bash", `"status":"running"`),
		`"type":"step-finish","tokens":{"total":10,"input":4,"output":2,"reasoning":1,"cache":{"read":3}}`},
	{`"role":"assistant","error":{"name":"MessageAbortedError"}`},
	{`"role":"user"`, `"type":"compaction"`},
	{`"role":"assistant","summary":true,"tokens":{"total":9,"input":4,"output":5,"reasoning":2}`, `"type":"text","text":"So far"`},
	{`"role":"user"`, `"type":"text","synthetic":true,"text":"` + ownCommandMark + `"`},
	{`"role":"assistant"`, tool("bash", `"status":"completed","output":"built"`)},
	{`"role":"assistant","finish":"length"`, `"type":"text","text":"I"`},
	{`"role":"assistant","error":{"name":"APIError","data":{"message":"Overloaded"}}`},
}

// eachRecord gives messages ids that fall, as after the ids have started again.
func eachRecord(turns []turn, visit func(messageID, partID, fields string)) {
	for i, fields := range turns {
		id := fmt.Sprint("msg_", 99-i)
		visit(id, "", fmt.Sprintf(`%s,"time":{"created":%d}`, fields[0], 2000+i))
		for j, part := range fields[1:] {
			visit(id, fmt.Sprint("prt_", i, j), part)
		}
	}
}

func export(fields string, turns ...turn) string {
	var list strings.Builder
	eachRecord(turns, func(messageID, partID, fields string) {
		if partID == "" {
			fmt.Fprintf(&list, `]},{"info":{"id":%q,%s},"parts":[null`, messageID, fields)
		} else {
			fmt.Fprintf(&list, `,{"id":%q,%s}`, partID, fields)
		}
	})
	return `{"info":{` + fields + `},"messages":[` + strings.TrimPrefix(list.String(), "]},") + "]}]}"
}

func TestConversation(t *testing.T) {
	t.Parallel()
	s := logtest.Session(t, Format, export(ownFields, conversation...))
	logtest.Events(t, s, "human: Fix it [image/png 3] [text/plain 0]", "injected: Read a.go",
		"tool_call bash: command=make", "tool_call bash: command=make", "tool_result failed 2: no", "interrupt:",
		"compaction:", "injected summary: So far", "injected: "+ownCommandMark, "injected: $ make\nbuilt",
		"assistant truncated: I", "provider_error: Overloaded")
	logtest.Equal(t, []string{s.ID, s.Dir, s.Title, s.Model}, []string{"ses_1", "/shop", "Rounding", "m1"})
	logtest.Equal(t, s.Tokens, session.Tokens{Input: 8, Output: 8, CacheRead: 3})
	logtest.Equal(t, *s.CostUSD, 0.5)
}

func TestOutcomes(t *testing.T) {
	t.Parallel()
	for part, want := range map[string]session.Outcome{
		tool("bash", `"status":"completed","output":"User aborted the command\n</x>","metadata":{"exit":0}`):       session.OK,
		tool("bash", `"status":"completed","output":"User aborted the command\n</shell_metadata>"`):                session.Interrupted,
		tool("bash", `"status":"completed","output":"shell tool terminated command after exceeding timeout 5 ms"`): session.Failed,
		tool("invalid", `"status":"completed"`):                                                  session.Failed,
		tool("edit", `"status":"error","error":"The user has specified a rule"`):                 session.Failed,
		tool("edit", `"status":"error","error":"Error: The user rejected permission to use it"`): session.Rejected,
		tool("edit", `"status":"error","error":"Tool execution aborted"`):                        session.Interrupted,
	} {
		if got := logtest.Session(t, Format, export(ownFields, turn{`"role":"assistant"`, part})).Events[1].Outcome; got != want {
			t.Errorf("%s is %s, want %s", part, got, want)
		}
	}
}

func TestSubagentsPromptIsATask(t *testing.T) {
	t.Parallel()
	s := logtest.Session(t, Format, export(ownFields+`,"parentID":"ses_0"`, turn{`"role":"user"`, `"type":"text","text":"Look"`}))
	logtest.Events(t, s, "injected task: Look")
	logtest.Equal(t, s.ParentID, "ses_0")
}

func TestForkInheritsWhatIsOlderThanItself(t *testing.T) {
	t.Parallel()
	ask, answer := turn{`"role":"user"`, `"type":"text","text":"Hi"`}, turn{`"role":"assistant","tokens":{"output":1}`, `"type":"text","text":"Hello"`}
	s := logtest.Session(t, Format, export(`"id":"ses_2","time":{"created":2002}`, ask, answer, ask, answer))
	logtest.Events(t, s, "inherited human: Hi", "inherited assistant: Hello", "human: Hi", "assistant: Hello")
	logtest.Equal(t, s.Tokens.Output, 1)
}

func TestFilesGiveTheSameSessionAsTheExport(t *testing.T) {
	t.Parallel()
	storage := t.TempDir()
	eachRecord(conversation, func(messageID, partID, fields string) {
		if partID == "" {
			logtest.WriteFile(t, storage, "message/ses_1/"+messageID+".json", "\ufeff{"+fields+"}")
		} else {
			logtest.WriteFile(t, storage, "part/"+messageID+"/"+partID+".json", fmt.Sprintf(`{"id":%q,%s}`, partID, fields))
		}
	})
	logtest.WriteFile(t, storage, "part/msg_99/prt_9.json", `{"type":`)
	want := logtest.Session(t, Format, export(ownFields, conversation...))
	want.BadLines = 1

	own := `{"version":"1",` + ownFields + "}"
	logtest.Equal(t, logtest.Sessions(t, Format, filepath.Join(storage, "session", "p", "ses_1.json"), own), []*session.Session{want})

	_, err := logfile.Read(t.Context(), strings.NewReader(own), "", []logfile.Format{Format}, nil)
	if !errors.Is(err, errNoMessages) {
		t.Errorf("away from its messages: %v", err)
	}
	logtest.Equal(t, len(logtest.Sessions(t, Format, "", `{"id":"msg_1","sessionID":"ses_1","role":"user"}`)), 0)
}

func TestDatabaseGivesTheSameSessionWhileItIsWritten(t *testing.T) {
	t.Parallel()
	db := logtest.NewDatabase(t, `CREATE TABLE session (id, parent_id, directory, title, time_created);
		CREATE TABLE message (id, session_id, data)`)
	if _, err := db.Sessions(Format); !errors.Is(err, logfile.ErrUnknownFormat) {
		t.Errorf("another program's database: %v", err)
	}

	db.Exec(`CREATE TABLE part (id, message_id, session_id, data);
		INSERT INTO session VALUES ('ses_1', NULL, '/shop', 'Rounding', 1000), ('ses_empty', NULL, '', '', 1001)`)
	var rows [][]any
	eachRecord(conversation, func(messageID, partID, fields string) {
		rows = append(rows, []any{messageID, partID, "{" + fields + "}"})
	})
	for _, row := range slices.Backward(rows) {
		if row[1] == "" {
			db.Exec("INSERT INTO message VALUES (?, 'ses_1', ?)", row[0], row[2])
		} else {
			db.Exec("INSERT INTO part VALUES (?, ?, 'ses_1', ?)", row[1], row[0], row[2])
		}
	}
	db.Exec("INSERT INTO part VALUES ('prt_9', 'msg_99', 'ses_1', NULL)")
	db.Exec("BEGIN IMMEDIATE; DELETE FROM part")
	want := logtest.Session(t, Format, export(ownFields, conversation...))
	want.BadLines = 1

	got, err := db.Sessions(Format)
	if err != nil {
		t.Fatal(err)
	}
	logtest.Equal(t, got, []*session.Session{want})
}

func TestPlaces(t *testing.T) {
	t.Parallel()
	home := t.TempDir()
	logtest.Equal(t, logtest.Places(t, Format, home, nil), []string{".local/share/opencode/opencode.db", ".local/share/opencode/storage/session"})
	logtest.WriteFile(t, home, "opencode/auth.json", "")
	logtest.WriteFile(t, home, "opencode/opencode-dev.db", "")
	logtest.Equal(t, logtest.Places(t, Format, home, map[string]string{"XDG_DATA_HOME": home, "OPENCODE_DB": "mine.db"}),
		[]string{"opencode/mine.db", "opencode/opencode-dev.db", "opencode/storage/session"})
}

func FuzzRead(f *testing.F) {
	logtest.Fuzz(f, Format, []string{export(ownFields, conversation...)}, []string{exportOf(1000, entries...)}, []string{`{"version":"1",` + ownFields + "}"})
}
