package geminicli

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

// A row is a header, a message, a change of the header, or a saved chat.
type row struct {
	rowFields
}

type rowFields struct {
	header
	message
	Set     *header            `json:"$set"`
	History logfile.List[turn] `json:"history"`
}

func (r *row) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	if d.PeekKind() == '[' {
		return r.History.UnmarshalJSONFrom(d)
	}
	return json.UnmarshalDecode(d, &r.rowFields)
}

func (r *row) isHeader() bool { return r.SessionID != "" && r.ProjectHash != "" }

type header struct {
	SessionID   string                `json:"sessionId"`
	ProjectHash string                `json:"projectHash"`
	Started     logfile.Time          `json:"startTime"`
	Kind        string                `json:"kind"`
	Summary     string                `json:"summary"`
	Directories []string              `json:"directories"`
	Messages    logfile.List[message] `json:"messages"`
}

type message struct {
	ID      string       `json:"id"`
	Type    string       `json:"type"`
	Time    logfile.Time `json:"timestamp"`
	Content parts        `json:"content"`
	// Typed is what the person typed, where the content says more.
	Typed     parts                  `json:"displayContent"`
	Model     string                 `json:"model"`
	Tokens    tokens                 `json:"tokens"`
	ToolCalls logfile.List[toolCall] `json:"toolCalls"`
}

// isFromModel tells an answer from history that the host wrote back.
func (m *message) isFromModel() bool {
	return m.Model != "" || m.Tokens != tokens{} || len(m.ToolCalls) > 0
}

type tokens struct {
	Input    int64 `json:"input"` // with the cached ones
	Cached   int64 `json:"cached"`
	Tool     int64 `json:"tool"`
	Output   int64 `json:"output"`
	Thoughts int64 `json:"thoughts"`
}

type toolCall struct {
	ID     string         `json:"id"`
	Name   string         `json:"name"`
	Args   jsontext.Value `json:"args"`
	Status string         `json:"status"`
	Result parts          `json:"result"`
	Ended  logfile.Time   `json:"timestamp"`
}

// A turn is a message of a saved chat, as the API takes it.
type turn struct {
	Role  string `json:"role"`
	Parts parts  `json:"parts"`
}

// parts is a string, a part or a list of parts.
type parts []part

type part struct {
	Text     logfile.Text `json:"text"`
	Thought  bool         `json:"thought"`
	Call     *call        `json:"functionCall"`
	Response *response    `json:"functionResponse"`
	Inline   *struct {
		Type string    `json:"mimeType"`
		Size chat.Size `json:"data"`
	} `json:"inlineData"`
}

type call struct {
	ID   string         `json:"id"`
	Name string         `json:"name"`
	Args jsontext.Value `json:"args"`
}

type response struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	Body struct {
		Output logfile.Text `json:"output"`
		Error  logfile.Text `json:"error"`
	} `json:"response"`
}

func (p *parts) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	switch d.PeekKind() {
	case '[':
		*p, err = logfile.Objects(d, func(p *part) bool { return *p != part{} && !p.Thought })
		return err
	case '{':
		*p = make(parts, 1)
		return json.UnmarshalDecode(d, &(*p)[0])
	}
	*p = make(parts, 1)
	return (*p)[0].Text.UnmarshalJSONFrom(d)
}

func (p parts) text() string {
	var texts []string
	for i := range p {
		if p[i].Text != "" {
			texts = append(texts, string(p[i].Text))
		}
	}
	return strings.Join(texts, "\n")
}

func (p parts) attachments() (found []session.Attachment) {
	for i := range p {
		if inline := p[i].Inline; inline != nil {
			found = append(found, session.Attachment{Type: inline.Type, Size: int(inline.Size)})
		}
	}
	return found
}
