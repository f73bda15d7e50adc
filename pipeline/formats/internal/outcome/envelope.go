package outcome

import (
	"bytes"
	"cmp"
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
	verdict  int
	hasError bool
	// badStatus marks a status such as "failed" or 404.
	badStatus bool
	// isRecord marks an object with an id. Its status describes the thing
	// that was fetched, such as a failed payment, and not the call.
	isRecord    bool
	streams     []string
	message     string // of a field such as "result"
	otherFields int
	// code is a field that is an exit code only beside a command's output.
	code      *int
	hasStream bool
	// notDone and hasReason mark a refusal such as {"booked": false, "reason": …}.
	notDone, hasReason bool
	inner              string // an object under a field such as "result"
}

func parseEnvelope(text string) (envelope, bool) {
	e, ok := parseObject(text)
	if ok && e.inner != "" && e.otherFields == 1 && !e.hasError {
		if inner, ok := parseObject(e.inner); ok && inner.exitCode != nil {
			return inner, true
		}
	}
	return e, ok
}

func parseObject(text string) (envelope, bool) {
	var e envelope
	if !strings.HasPrefix(text, "{") {
		return e, false
	}
	rest, ok := logfile.EachField(pythonToJSON(text), e.take)
	if len(bytes.TrimSpace(rest)) > 0 {
		e.otherFields++
		ok = ok && !bytes.HasPrefix(bytes.TrimSpace(rest), []byte("{")) // JSON lines are some log's content
	}
	if e.exitCode == nil && e.code != nil && e.hasStream {
		e.exitCode, e.otherFields = e.code, e.otherFields-1
	}
	return e, ok
}

func (e *envelope) take(spelling string, value jsontext.Value) {
	switch name := strings.ToLower(strings.ReplaceAll(spelling, "_", "")); name {
	case "exitcode", "returncode", "exitstatus":
		if code, err := strconv.Atoi(strings.Trim(string(value), `"`)); err == nil {
			e.exitCode = &code
		}
	case "output", "stdout", "stderr":
		e.hasStream = true
		e.takeStream(value)
	case "error", "errors", "exception", "errormessage":
		e.hasError = e.hasError || isErrorValue(value)
		e.takeStream(value)
	case "metadata": // where the Responses API's shell tool has the code
		e.otherFields++
		logfile.EachField(value, func(name string, value jsontext.Value) {
			if name == "exit_code" && e.exitCode == nil {
				e.exitCode = Code(string(value))
			}
		})
	case "jsonrpc": // says nothing of this result
	case "requestid", "traceid", "toolcallid": // of the call, so no sign of a record
		e.otherFields++
	default:
		e.otherFields++
		e.isRecord = e.isRecord || isIDName(spelling)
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
	switch kind := value.Kind(); name {
	case "success", "ok", "iserror":
		if kind == 't' || kind == 'f' {
			e.verdict = -1
			if (kind == 't') != (name == "iserror") {
				e.verdict = +1
			}
		}
	case "result", "content", "message", "data":
		if kind == '"' {
			e.message = logfile.Unquote(value)
			e.badStatus = e.badStatus || name == "result" && slices.Contains(refusals, strings.ToLower(e.message))
		} else if kind == '{' && e.otherFields == 1 {
			e.inner = string(value)
		}
	case "code", "rc":
		if code, err := strconv.Atoi(string(value)); err == nil && code >= -1 && code < 200 { // above are HTTP's
			e.code = &code
		}
	case "detail": // all that FastAPI says of an error
		e.hasError = e.hasError || e.otherFields == 1 && kind == '[' && bytes.Contains(value, []byte(`"loc"`))
	case "reason", "why":
		e.hasReason = true
	case "status", "statuscode":
		switch status := strings.ToLower(strings.Trim(string(value), `"`)); status {
		case "ok", "success":
			e.verdict = cmp.Or(e.verdict, +1)
		case "error":
			e.hasError = true
		case "failed", "failure", "fail", "timeout":
			e.badStatus = true
		default:
			httpCode, _ := strconv.Atoi(status)
			e.badStatus = e.badStatus || (httpCode >= 400 && httpCode < 600)
		}
	default:
		e.notDone = e.notDone || e.otherFields == 1 && kind == 'f' && slices.Contains(deeds, name)
	}
}

var refusals = strings.Fields("error failed failure declined rejected denied")

var deeds = strings.Fields("booked created saved updated deleted sent applied accepted processed cancelled canceled confirmed completed done")

// isIDName matches "id", "order_id" and "orderId", but not "paid".
func isIDName(name string) bool {
	lower := strings.ToLower(name)
	return lower == "id" || lower == "uuid" || strings.HasSuffix(lower, "_id") ||
		strings.HasSuffix(name, "Id") || strings.HasSuffix(name, "ID")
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
	case e.isRecord:
		// An error can name the id that was asked for, beside a status and a message.
		return e.hasError && (e.otherFields <= 2 || (e.otherFields == 3 && e.message != ""))
	case e.hasError, e.badStatus, e.notDone && e.hasReason:
		return true
	case e.otherFields == 0: // only a wrapper around what the tool said
		return isErrorMessage(strings.TrimSpace(e.output()))
	}
	return e.otherFields == 1 && isErrorMessage(strings.TrimSpace(e.message))
}

// isOnlyOutput reports whether nothing is lost by unwrapping the envelope.
func (e *envelope) isOnlyOutput() bool {
	return e.exitCode != nil && e.otherFields == 0
}

func (e *envelope) output() string { return strings.Join(e.streams, "\n") }
