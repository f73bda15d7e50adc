package main

import (
	"bufio"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/vitals/vitals/internal/testenv"
)

const weatherLog = `{"model": "heron-2", "messages": [
{"role": "user", "content": "Which is warmer, Oslo or Rome?"},
{"role": "assistant", "content": "I will look both up.", "tool_calls": [
  {"id": "a", "function": {"name": "weather", "arguments": "{\"city\": \"Oslo\", \"unit\": \"celsius\", \"days\": 1}"}},
  {"id": "b", "function": {"name": "weather", "arguments": "{\"city\": \"Rome\"}"}}]},
{"role": "tool", "tool_call_id": "a", "content": "3 degrees, sleet"},
{"role": "tool", "tool_call_id": "b", "content": "18 degrees, sunny"},
{"role": "assistant", "content": "Rome is warmer, by 15 degrees Celsius."}]}`

// serveWeather returns the base URL of a replay that lasts as long as the test.
func serveWeather(t *testing.T) string {
	u := newUser(t)
	cmd := u.command("replay", u.write("weather.json", weatherLog), "--serve", "--json")
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	var announced struct {
		URL string `json:"url"`
	}
	line, _ := bufio.NewReader(stdout).ReadBytes('\n')
	must(t, json.Unmarshal(line, &announced))
	return announced.URL
}

func TestOpenAIClientRunsAToolLoopAgainstARecording(t *testing.T) {
	t.Parallel()
	python := exec.CommandContext(t.Context(), testenv.Program(t, "VITALS_TEST_PYTHON"), "testdata/tool_loop.py", serveWeather(t))
	python.Env = []string{"HOME=" + t.TempDir()}
	output, err := python.CombinedOutput()
	if want := "heron-2\n" + strings.Repeat("Rome is warmer, by 15 degrees Celsius.\nreplay_miss\n", 2); err != nil || string(output) != want {
		t.Errorf("%v: %s", err, output)
	}
}

func TestServedRecordingRefusesInOpenAIsShape(t *testing.T) {
	t.Parallel()
	url := serveWeather(t)
	const good = `{"messages": [{"role": "user", "content": [{"type": "text", "text": "Which is warmer, Oslo or Rome?"}]}]}`
	for _, c := range []struct {
		host, path, body string
		status           int
		want             string
	}{
		{"localhost", "/chat/completions", good, http.StatusOK, `"finish_reason":"tool_calls"`},
		{"elsewhere.example", "/chat/completions", good, http.StatusForbidden, `"code":"foreign_host"`},
		{"", "/responses", good, http.StatusNotFound, `"code":"unknown_url"`},
		{"", "/chat/completions", good[:40], http.StatusBadRequest, `"code":"invalid_request"`},
		{"", "/chat/completions", `{"messages": []}`, http.StatusBadRequest, `"code":"invalid_request"`},
		{"", "/chat/completions", strings.Replace(good, "Rome", "Bern", 1), http.StatusBadRequest, "the message of step 1 was recorded as"},
	} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url+c.path, strings.NewReader(c.body))
		must(t, err)
		request.Host = c.host
		response, err := http.DefaultClient.Do(request)
		must(t, err)
		body, _ := io.ReadAll(response.Body) // a short one fails below
		response.Body.Close()
		if response.StatusCode != c.status || !strings.Contains(string(body), c.want) {
			t.Errorf("%+v got %d: %s", c, response.StatusCode, body)
		}
	}
}
