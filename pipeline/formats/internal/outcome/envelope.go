package outcome

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// An envelope is a result that is a JSON object.
type envelope struct {
	exitCode *int
	// verdict is what a field such as "success" or "isError" says: +1 or -1.
	verdict     int
	hasError    bool
	errorStatus bool
	// isRecord marks an object with an id. Its status describes the thing
	// that was fetched, such as a failed payment, and not the call.
	isRecord    bool
	streams     []string
	otherFields int
}

func parseEnvelope(text string) (envelope, bool) {
	var e envelope
	if !strings.HasPrefix(text, "{") {
		return e, false
	}
	rest, ok := logfile.EachField([]byte(text), e.take)
	if len(bytes.TrimSpace(rest)) > 0 {
		e.otherFields++
		ok = ok && !bytes.HasPrefix(bytes.TrimSpace(rest), []byte("{")) // JSON lines are some log's content
	}
	return e, ok
}

func (e *envelope) take(name string, value jsontext.Value) {
	switch name = strings.ToLower(strings.ReplaceAll(name, "_", "")); name {
	case "exitcode", "returncode", "exitstatus":
		if code, err := strconv.Atoi(strings.Trim(string(value), `"`)); err == nil {
			e.exitCode = &code
		}
	case "output", "stdout", "stderr":
		e.takeStream(value)
	case "error", "errors", "exception", "errormessage":
		e.hasError = e.hasError || isErrorValue(value)
		e.takeStream(value)
	default:
		e.otherFields++
		e.takeStatus(name, value)
	}
}

func (e *envelope) takeStream(value jsontext.Value) {
	switch value.Kind() {
	case '"':
		if text := logfile.Unquote(value); text != "" {
			e.streams = append(e.streams, text)
		}
	case 'n':
	default:
		e.otherFields++
	}
}

func (e *envelope) takeStatus(name string, value jsontext.Value) {
	flag := map[jsontext.Kind]int{'t': 1, 'f': -1}[value.Kind()]
	switch name {
	case "success", "ok":
		e.verdict = flag
	case "iserror":
		e.verdict = -flag
	case "status", "statuscode":
		status := strings.ToLower(strings.Trim(string(value), `"`))
		httpCode, _ := strconv.Atoi(status)
		e.errorStatus = e.errorStatus || slices.Contains([]string{"error", "failed", "failure", "fail", "timeout"}, status) ||
			(httpCode >= 400 && httpCode < 600)
	case "jsonrpc", "requestid", "traceid", "toolcallid":
	default:
		e.isRecord = e.isRecord || strings.HasSuffix(name, "id")
	}
}

// isErrorValue is false for null, false, a number, and anything empty.
func isErrorValue(value jsontext.Value) bool {
	switch value.Kind() {
	case 't':
		return true
	case '"', '{', '[':
		inner := strings.ToLower(strings.TrimSpace(string(value[1 : len(value)-1])))
		return inner != "" && inner != "none" && inner != "null"
	}
	return false
}

func (e *envelope) failed() bool {
	switch {
	case e.exitCode != nil:
		return *e.exitCode != 0
	case e.verdict != 0:
		return e.verdict < 0
	case e.isRecord && e.otherFields > 2:
		return false
	}
	return e.hasError || (e.errorStatus && !e.isRecord)
}

// isOnlyOutput reports whether nothing is lost by unwrapping the envelope.
func (e *envelope) isOnlyOutput() bool {
	return e.exitCode != nil && e.otherFields == 0
}

func (e *envelope) output() string { return strings.Join(e.streams, "\n") }
