package opencode

import (
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/vitals/vitals/pipeline/formats/internal/chat"
	"github.com/vitals/vitals/pipeline/formats/internal/logfile"
	"github.com/vitals/vitals/scoring/session"
)

// A record is a session as OpenCode keeps it.
type record struct {
	header
	messages messages
	damaged  int // messages and parts that are no JSON
}

type header struct {
	ID       string `json:"id"`
	ParentID string `json:"parentID"`
	Dir      string `json:"directory"`
	Title    string `json:"title"`
	Time     times  `json:"time"`
	Location struct {
		Dir string `json:"directory"`
	} `json:"location"` // in version 2
}

type times struct {
	Created   logfile.Time `json:"created"`
	Start     logfile.Time `json:"start"`
	End       logfile.Time `json:"end"`
	Completed logfile.Time `json:"completed"`
}

type messages []message

func (m *messages) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	*m, err = logfile.Objects(d, func(m *message) bool {
		if m.Type != "" {
			m.Info = m.info()
		}
		return m.Info.Role != ""
	})
	return err
}

// sort puts what was read from rows or files in order. Ids grow with time, but
// start again about every two years.
func (m messages) sort() {
	slices.SortFunc(m, func(a, b message) int {
		return cmp.Or(a.Info.Time.Created.At.Compare(b.Info.Time.Created.At), cmp.Compare(a.Info.ID, b.Info.ID))
	})
	for i := range m {
		slices.SortFunc(m[i].Parts, func(a, b part) int { return cmp.Compare(a.ID, b.ID) })
	}
}

// A message has an Info and Parts in version 1, and is an entry in version 2.
type message struct {
	entry

	Info  info  `json:"info"`
	Parts parts `json:"parts"`
}

type info struct {
	ID        string  `json:"id"`
	Role      string  `json:"role"`
	Time      times   `json:"time"`
	Model     string  `json:"modelID"`
	Cost      float64 `json:"cost"`
	Tokens    tokens  `json:"tokens"`
	Finish    string  `json:"finish"`
	IsSummary isTrue  `json:"summary"` // on a prompt, it is the diff of the turn
	Error     failure `json:"error"`
	Path      struct {
		Dir string `json:"cwd"`
	} `json:"path"`
}

type failure struct {
	Name string `json:"name"`
	Data struct {
		Message string `json:"message"`
	} `json:"data"`
}

type isTrue bool

func (t *isTrue) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	*t = value.Kind() == 't'
	return err
}

type tokens struct {
	Total     int64 `json:"total"`
	Input     int64 `json:"input"`
	Output    int64 `json:"output"`
	Reasoning int64 `json:"reasoning"`
	Cache     struct {
		Read  int64 `json:"read"`
		Write int64 `json:"write"`
	} `json:"cache"`
}

// usage asks the total whether the output includes the reasoning, which
// depends on the version and on the provider.
func (t *tokens) usage() session.Tokens {
	usage := session.Tokens{Input: t.Input, Output: t.Output, CacheRead: t.Cache.Read, CacheWrite: t.Cache.Write}
	if t.Total == usage.Total()+t.Reasoning || t.Reasoning > t.Output {
		usage.Output += t.Reasoning
	}
	return usage
}

type parts []part

func (p *parts) UnmarshalJSONFrom(d *jsontext.Decoder) (err error) {
	*p, err = logfile.Objects(d, (*part).isRead)
	return err
}

type part struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	Time times  `json:"time"`

	Text      string `json:"text"`
	Synthetic bool   `json:"synthetic"`
	Ignored   bool   `json:"ignored"` // shown, but not sent to the model
	Prompt    string `json:"prompt"`

	file
	Tokens tokens  `json:"tokens"`
	Error  failure `json:"error"`

	Tool   string `json:"tool"`
	CallID string `json:"callID"`
	State  state  `json:"state"`
}

func (p *part) isRead() bool {
	return !slices.Contains([]string{"", "reasoning", "step-start", "snapshot", "patch", "agent"}, p.Type)
}

type file struct {
	Type string    `json:"mime"`
	URL  chat.Size `json:"url"`
}

func (f *file) attachment() session.Attachment {
	return session.Attachment{Type: f.Type, Size: int(f.URL)}
}

type state struct {
	Status      string             `json:"status"`
	Input       jsontext.Value     `json:"input"`
	Output      logfile.Text       `json:"output"`
	Error       logfile.Text       `json:"error"`
	Time        times              `json:"time"`
	Attachments logfile.List[file] `json:"attachments"`
	Metadata    struct {
		Exit logfile.Text `json:"exit"`
	} `json:"metadata"`
}
