package geminicli

import (
	"cmp"
	"strings"

	"github.com/vitals/vitals/pipeline/formats/internal/timeline"
	"github.com/vitals/vitals/scoring/session"
)

// A conversation is a session that is being read. A message is written again
// whenever it gains something, and only what is new in it is added.
type conversation struct {
	*timeline.Builder

	unknown     func(recordType string)
	isSubagent  bool
	projectHash string
	// These are by message id.
	seen, answered map[string]bool
	tokens         map[string]tokens
	// calls says of each call, by its id, whether it has its result.
	calls map[string]bool

	// A compression can write the prompts that it keeps once more, under new ids.
	// A repeat is held until it is answered, which a copy never is.
	prompts map[string]bool
	held    *message
	// compressed holds from a compression to the next answer.
	compressed bool
}

func newConversation(unknown func(string)) *conversation {
	return &conversation{
		Builder: timeline.New(name), unknown: unknown,
		seen: map[string]bool{}, answered: map[string]bool{}, tokens: map[string]tokens{}, calls: map[string]bool{}, prompts: map[string]bool{},
	}
}

func (c *conversation) add(r *row) {
	switch {
	case r.isHeader():
		c.ID, c.Started, c.projectHash, c.isSubagent = r.SessionID, r.Started.At, r.ProjectHash, r.Kind == "subagent"
		c.update(&r.header, false)
	case r.Set != nil:
		c.update(r.Set, true)
	case r.Type != "":
		c.addMessage(&r.message, false)
	default: // $rewindTo and $patch only change what the model is sent
		c.addSaved(r.History)
	}
}

// update takes a header. rewritten says that its messages replace the history.
func (c *conversation) update(h *header, rewritten bool) {
	if !c.isSubagent { // whose summary is its answer
		c.Title = cmp.Or(h.Summary, c.Title)
	}
	if len(h.Directories) > 0 {
		c.Dir = cmp.Or(c.Dir, h.Directories[0])
	}
	for i := range h.Messages {
		c.addMessage(&h.Messages[i], rewritten)
	}
}

func (c *conversation) addMessage(m *message, rewritten bool) {
	known := c.seen[m.ID] && m.ID != ""
	if held := c.held; held != nil && !known {
		if c.held = nil; m.isFromModel() || m.Type == "error" {
			c.compressed = false
			c.addMessage(held, false)
		}
	}
	first := len(c.Events)
	switch m.Type {
	case "gemini":
		c.addAnswer(m)
	case "user":
		switch repeats := c.prompts[m.Content.text()]; {
		case known, repeats && rewritten:
		case repeats && c.compressed && m.Content.text() != "":
			c.held = new(*m)
			return
		default:
			c.addUser(m)
		}
	case "info", "warning", "error":
		if !known {
			c.addNotice(m)
		}
	default:
		c.unknown(m.Type)
		return
	}
	c.seen[m.ID] = true
	for i := first; i < len(c.Events); i++ {
		c.Events[i].ID, c.Events[i].Time = m.ID, cmp.Or(c.Events[i].Time, m.Time.At)
	}
}

func (c *conversation) addAnswer(m *message) {
	if !m.isFromModel() && (c.Model != "" || c.compressed) {
		return
	}
	key := cmp.Or(m.ID, m.Time.At.String())
	if _, counted := c.tokens[key]; !counted {
		c.AnsweredBy(m.Model)
		c.compressed = false
	}
	c.tokens[key] = cmp.Or(m.Tokens, c.tokens[key])
	if text := m.Content.text(); strings.TrimSpace(text) != "" && !c.answered[key] {
		c.answered[key] = true
		c.Add(session.Event{Kind: session.Assistant, Text: text})
	}
	c.addCalls(key, m.ToolCalls)
}

func (c *conversation) addNotice(m *message) {
	notice := session.Event{Kind: session.Injected, Text: strings.TrimSpace(m.Content.text()), Attachments: m.Content.attachments()}
	switch {
	case notice.Text == "" && len(notice.Attachments) == 0:
		if m.Type == "info" { // the screen shows a compression by an item that has no text
			c.compress()
		}
		return
	case notice.Text == "Request cancelled.":
		notice.Kind = session.Interrupt
	case strings.HasPrefix(notice.Text, "[API Error"):
		notice.Kind = session.ProviderError
	case strings.HasSuffix(notice.Text, "Response truncated due to token limits."):
		if n := len(c.Events); n > 0 && c.Events[n-1].Kind == session.Assistant {
			c.Events[n-1].Truncated = true
		}
	}
	c.Add(notice)
}

func (c *conversation) compress() {
	if !c.compressed {
		c.Add(session.Event{Kind: session.Compaction})
	}
	c.compressed = true
}

// addSaved reads a saved chat, which has no ids, times or tokens.
func (c *conversation) addSaved(history []turn) {
	for _, turn := range history {
		if text := turn.Parts.text(); turn.Role == "model" && strings.TrimSpace(text) != "" {
			c.Add(session.Event{Kind: session.Assistant, Text: text})
		}
		for _, p := range turn.Parts {
			if p.Call != nil {
				c.Add(timeline.Call(p.Call.ID, p.Call.Name, p.Call.Args))
			} else if p.Response != nil {
				c.Add(resultOf(p.Response.ID, p.Response.Name, "", parts{p}))
			}
		}
		if turn.Role == "user" {
			c.addUser(&message{Content: turn.Parts})
		}
	}
}

func (c *conversation) finish(path string) *session.Session {
	for _, t := range c.tokens {
		c.Tokens = c.Tokens.Plus(session.Tokens{Input: max(t.Input-t.Cached, 0) + t.Tool, Output: t.Output + t.Thoughts, CacheRead: t.Cached})
	}
	projectRoot, parentID := locate(path)
	if c.Dir = cmp.Or(c.Dir, projectRoot); c.Dir == "" {
		c.Dir = rootWithHash(c.Events, c.projectHash)
	}
	switch {
	case !c.isSubagent:
	case parentID != "":
		c.ParentID = parentID
	default: // before subagents had folders, they wrote under their parent's id
		c.ID, c.ParentID = "", c.ID
	}
	return c.Finish()
}
