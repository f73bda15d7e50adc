// Package pulse knows the protocol and the files of Pulse, a plugin that
// vitals replaces.
package pulse

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

const (
	schemaVersion   = 1
	maxRequestBytes = 64 << 20
)

// Pulse's own decoder takes half emoji and repeated keys.
var lenient = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// A Request is one branch of a Pi session, as "pulse analyze" takes it.
type Request struct {
	sessionID, leafID, provider, model string
	messages                           []message
}

// A message is checked no more strictly than Pulse does: only id and role can be wrong.
type message struct {
	ID        text           `json:"id"`
	Role      text           `json:"role"`
	Content   text           `json:"content"`
	Tool      text           `json:"tool_name"`
	CallID    text           `json:"tool_call_id"`
	Calls     calls          `json:"tool_calls"`
	Failed    text           `json:"tool_error"`
	Timestamp jsontext.Value `json:"timestamp"`
}

func (m *message) failed() bool { return !slices.Contains([]text{"", "false", "0"}, m.Failed) }

// ReadRequest reads and checks a request. Its errors quote nothing of it.
func ReadRequest(r io.Reader) (*Request, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxRequestBytes+1))
	if err != nil {
		return nil, err
	} else if len(data) > maxRequestBytes {
		return nil, fmt.Errorf("the input is longer than the limit of %d MiB", maxRequestBytes>>20)
	}
	var fields map[string]jsontext.Value
	err = json.Unmarshal(data, &fields, lenient)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return nil, fmt.Errorf("the input is not valid JSON, at byte %d", syntax.ByteOffset)
	} else if err != nil || fields == nil {
		return nil, errors.New("the input must be one JSON object")
	}
	for _, name := range []string{"schema_version", "harness", "session_id", "branch_leaf_id", "messages"} {
		if fields[name] == nil {
			return nil, fmt.Errorf("missing required field: %s", name)
		}
	}

	switch version, _ := strconv.ParseFloat(string(fields["schema_version"]), 64); {
	case version != schemaVersion:
		return nil, fmt.Errorf("unsupported schema_version: it must be %d", schemaVersion)
	case fields["harness"].Kind() != '"' || textOf(fields["harness"]) != "pi":
		return nil, errors.New("harness must be pi")
	}
	request := &Request{
		sessionID: textOf(fields["session_id"]), leafID: textOf(fields["branch_leaf_id"]),
		provider: cmp.Or(textOf(fields["provider"]), "unknown"), model: cmp.Or(textOf(fields["model"]), "unknown"),
	}
	request.messages, err = readMessages(fields["messages"])
	return request, err
}

func readMessages(list jsontext.Value) (messages []message, err error) {
	if list.Kind() != '[' {
		return nil, errors.New("messages must be an array")
	}
	d := jsontext.NewDecoder(bytes.NewBuffer(list), lenient)
	if _, err := d.ReadToken(); err != nil {
		return nil, err
	}
	for d.PeekKind() != ']' {
		var m message
		if d.PeekKind() != '{' || json.UnmarshalDecode(d, &m) != nil {
			return nil, fmt.Errorf("messages[%d] must be an object", len(messages))
		}
		if m.ID == "" || !slices.Contains([]text{"user", "assistant", "tool", "other"}, m.Role) {
			return nil, fmt.Errorf("messages[%d] needs an id, and a role of user, assistant, tool or other", len(messages))
		}
		messages = append(messages, m)
	}
	return messages, nil
}

// A text is any value as a string. Of a list it is the texts of the parts.
type text string

func (t *text) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	if err == nil {
		*t = text(textOf(value))
	}
	return err
}

// textOf takes a value that has been parsed before, or none.
func textOf(value jsontext.Value) string {
	if value.Kind() != '[' {
		return scalarOf(value)
	}
	var parts []jsontext.Value
	_ = json.Unmarshal(value, &parts, lenient)
	texts := make([]string, len(parts))
	for i, part := range parts {
		object := struct {
			Text jsontext.Value `json:"text"`
		}{part}
		if part.Kind() == '{' {
			object.Text = nil
			_ = json.Unmarshal(part, &object, lenient)
		}
		texts[i] = scalarOf(object.Text)
	}
	return strings.Join(texts, " ")
}

func scalarOf(value jsontext.Value) string {
	switch value.Kind() {
	case 0, 'n':
		return ""
	case '"':
		unquoted, _ := jsontext.AppendUnquote(nil, value) // an error only reports what it replaced
		return string(unquoted)
	}
	return string(value)
}

// A call is Pi's own part, with its name at the top, or OpenAI's.
type call struct {
	ID        text           `json:"id,omitzero"`
	Name      text           `json:"name"`
	Arguments jsontext.Value `json:"arguments,omitzero"`
}

// calls is a list of calls or a single one, without what names no tool.
type calls []call

func (c *calls) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	if err != nil {
		return err
	}
	entries := []jsontext.Value{value}
	if value.Kind() == '[' {
		entries = nil
		err = json.Unmarshal(value, &entries, lenient)
	}
	for _, entry := range entries {
		var either struct {
			call

			Function call `json:"function"`
		}
		if json.Unmarshal(entry, &either, lenient) == nil && either.Function.Name != "" {
			either.Name, either.Arguments = either.Function.Name, either.Function.Arguments
		}
		if either.Name != "" {
			*c = append(*c, either.call)
		}
	}
	return err
}
