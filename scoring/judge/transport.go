package judge

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const maxResponseBytes = 4 << 20

var (
	errRedirect = errors.New("redirect")
	errTooLarge = errors.New("response too large")
	errNotSent  = errors.New("not sent")
)

// A redirect would send the transcript, and perhaps the key, to a host that
// nobody agreed to.
var httpClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirect }}

// An exchange is the HTTP client of one call. It finishes the request that the
// library made, and keeps the response for errors that the library can't tell apart.
type exchange struct {
	url         *url.URL
	extraFields string
	dryRun      bool

	sent     []byte
	status   int // 0 where no response came
	header   http.Header
	received []byte
}

func (x *exchange) Do(made *http.Request) (*http.Response, error) {
	body, err := io.ReadAll(made.Body)
	if err != nil {
		return nil, err
	}
	x.sent = append(append(bytes.TrimSuffix(bytes.TrimSpace(body), []byte("}")), x.extraFields...), '}')
	// The library writes "<" as \u003c, which would hide the fence from a person who reads the request.
	if err := (*jsontext.Value)(&x.sent).Format(); err != nil {
		return nil, err
	}
	if x.dryRun {
		return nil, errNotSent
	}

	request, err := http.NewRequestWithContext(made.Context(), made.Method, x.url.String(), bytes.NewReader(x.sent))
	if err != nil {
		return nil, err
	}
	request.Header = made.Header
	response, err := httpClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if x.received, err = io.ReadAll(io.LimitReader(response.Body, maxResponseBytes+1)); err != nil {
		return nil, err
	}
	if x.status, x.header = response.StatusCode, response.Header; len(x.received) > maxResponseBytes {
		return nil, errTooLarge
	}
	if x.status == http.StatusOK {
		x.status = statusWithin(x.received)
	}
	response.Body = io.NopCloser(bytes.NewReader(essentials(x.received)))
	return response, nil
}

// statusWithin returns the status that the body of a 200 stands for. A gateway
// that has sent its header already can report a failure only there.
func statusWithin(body []byte) int {
	var said struct {
		Error struct {
			Code jsontext.Value `json:"code"`
		} `json:"error"`
	}
	if json.Unmarshal(body, &said, lenient) == nil {
		if code, _ := strconv.Atoi(strings.Trim(string(said.Error.Code), `"`)); code >= 400 && code < 600 {
			return code
		}
	}
	return http.StatusOK
}

// complaint returns what the server said was wrong. It is not redacted yet.
func (x *exchange) complaint() string {
	var body any
	if json.Unmarshal(x.received, &body, lenient) != nil {
		return string(x.received)
	}
	for {
		switch value := body.(type) {
		case string:
			return value
		case []any:
			if len(value) == 0 {
				return ""
			}
			body = value[0]
		case map[string]any:
			body = nil
			for _, key := range []string{"msg", "detail", "message", "error"} {
				if value[key] != nil {
					body = value[key]
				}
			}
		default:
			return ""
		}
	}
}

// mayBeDialect reports whether another form of the request could work.
func (x *exchange) mayBeDialect(f *Failure) bool {
	return f.Reason == BadRequest && x.status != http.StatusNotFound && x.status != 0 || f.Reason == ServerError
}
