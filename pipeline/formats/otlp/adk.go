package otlp

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
)

// Google's Agent Development Kit adds a span with this tool's name to those of
// calls that were made together.
const adkMergedTools = "(merged tools)"

// A geminiTool is a call or its result, as a part of a message to Gemini.
type geminiTool struct {
	ID       logfile.Text   `json:"id"`
	Name     logfile.Text   `json:"name"`
	Args     jsontext.Value `json:"args"`
	Response jsontext.Value `json:"response"`
}

// adkInput reads the request that the kit records in place of the conventions' messages.
func adkInput(a attributes) events {
	var request struct {
		Config struct {
			System blocks `json:"system_instruction"`
		} `json:"config"`
		Contents events `json:"contents"`
	}
	_ = logfile.Unmarshal([]byte(a["gcp.vertex.agent.llm_request"]), &request) // what can't be read is left out
	return request.Contents.withSystemPrompt(request.Config.System)
}

func adkOutput(a attributes) (l events) {
	var response struct {
		Content message `json:"content"`
	}
	_ = logfile.Unmarshal([]byte(a["gcp.vertex.agent.llm_response"]), &response)
	l.add(&response.Content)
	return l
}

// isADKsAccount knows the user message in which the kit tells an agent what another did.
func isADKsAccount(body blocks) bool {
	return len(body) > 1 && strings.HasPrefix(body[:1].content().Text(), "For context:")
}
