package claudecode_test

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/vitals/vitals/pipeline/formats/claudecode"
	"github.com/vitals/vitals/pipeline/formats/internal/logtest"
	"github.com/vitals/vitals/scoring/session"
)

var rowsMade atomic.Int64

// row returns a row of session s1 with a new uuid. Fields override both.
func row(kind string, fields ...string) string {
	return fmt.Sprintf(`{"type":%q,"parentUuid":null,"sessionId":"s1","uuid":"row%d",%s}`, kind, rowsMade.Add(1), strings.Join(fields, ","))
}

func userBlocks(blocks string, fields ...string) string {
	return row("user", append(fields, `"message":{"role":"user","content":[`+blocks+`]}`)...)
}

func user(text string, fields ...string) string {
	return row("user", append(fields, `"message":{"role":"user","content":`+logtest.Quote(text)+`}`)...)
}

func assistant(message string, fields ...string) string {
	return row("assistant", append(fields, `"message":{`+message+`}`)...)
}

func says(text string, fields ...string) string {
	return assistant(`"model":"opus","content":[`+textBlock(text)+`]`, fields...)
}

func calls(id, command string) string {
	return assistant(fmt.Sprintf(`"content":[{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%q}}]`, id, command))
}

func textBlock(text string) string {
	return `{"type":"text","text":` + logtest.Quote(text) + `}`
}

func resultBlock(id, text string, isError bool) string {
	return fmt.Sprintf(`{"type":"tool_result","tool_use_id":%q,"content":%s,"is_error":%t}`, id, logtest.Quote(text), isError)
}

func read(t *testing.T, rows ...string) *session.Session {
	t.Helper()
	return logtest.Session(t, claudecode.Format, rows...)
}
