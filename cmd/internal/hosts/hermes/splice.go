package hermes

import (
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// yamlText is the text of a config.yaml. Its edits do their best with the usual
// layouts, and their caller checks the result.
type yamlText string

const ownList = "[" + pluginName + "]"

// withEnabled adds vitals to plugins.enabled. It puts a new entry first, since
// the parser tells where a node starts, and not where it ends.
func (t yamlText) withEnabled() yamlText {
	root := t.root()
	pluginsKey, plugins := entry(root, "plugins")
	enabledKey, enabled := entry(plugins, "enabled")
	switch {
	case plugins == nil && root != nil && isFlow(root):
		return t.addFirst(root, "plugins: {enabled: "+ownList+"}")
	case plugins == nil:
		if t != "" && !strings.HasSuffix(string(t), "\n") {
			t += yamlText(t.newline())
		}
		return t + yamlText(t.ownBlock())
	case plugins.Kind == yaml.ScalarNode:
		return t.replaceNull(pluginsKey, plugins, "{enabled: "+ownList+"}")
	case enabled == nil:
		return t.addFirst(plugins, "enabled: "+ownList)
	case enabled.Kind == yaml.ScalarNode:
		return t.replaceNull(enabledKey, enabled, ownList)
	case isFlow(enabled):
		return t.addFirst(enabled, pluginName)
	}
	return t.addFirst(enabled, "- "+pluginName)
}

func (t yamlText) ownBlock() string {
	return "plugins:" + t.newline() + "  enabled: " + ownList + t.newline()
}

func (t yamlText) addFirst(collection *yaml.Node, item string) yamlText {
	at := t.offset(collection)
	switch {
	case !isFlow(collection):
		return t.splice(at, at, item+t.newline()+strings.Repeat(" ", collection.Column-1))
	case len(collection.Content) > 0:
		item += ", "
	}
	return t.splice(at+1, at+1, item)
}

func (t yamlText) replaceNull(key, null *yaml.Node, value string) yamlText {
	if null.Value != "" { // written as ~ or null
		return t.splice(t.offset(null), t.offset(null)+len(null.Value), value)
	}
	at := t.offset(key)
	at += strings.Index(string(t[at:]), ":") + 1
	return t.splice(at, at, " "+value)
}

var (
	flowItem  = regexp.MustCompile(`^["']?` + pluginName + `["']?(\s*,[ \t]*)?`)
	lastComma = regexp.MustCompile(`,[ \t]*$`)
)

// without takes vitals out of one of the lists below plugins.
func (t yamlText) without(listName string) yamlText {
	_, plugins := entry(t.root(), "plugins")
	_, list := entry(plugins, listName)
	if list == nil || list.Kind != yaml.SequenceNode {
		return t
	}
	for _, item := range list.Content {
		if item.Kind != yaml.ScalarNode || item.Value != pluginName {
			continue
		}
		start, end := t.lineAround(t.offset(item))
		if isFlow(list) {
			if block := t.ownBlock(); len(plugins.Content) == 2 && strings.HasSuffix(string(t[:end]), block) {
				return t.splice(end-len(block), end, "")
			}
			start = t.offset(item)
			match := flowItem.FindStringSubmatch(string(t[start:]))
			if match == nil {
				return t
			}
			if end = start + len(match[0]); match[1] == "" {
				start -= len(lastComma.FindString(string(t[:start])))
			}
		}
		if start == end {
			return t
		}
		return t.splice(start, end, "").without(listName) // it can be there twice
	}
	return t
}

func (t yamlText) root() *yaml.Node {
	var document yaml.Node
	if yaml.Unmarshal([]byte(t), &document) != nil || len(document.Content) == 0 {
		return nil
	}
	return document.Content[0]
}

func entry(mapping *yaml.Node, name string) (key, value *yaml.Node) {
	if mapping != nil && mapping.Kind == yaml.MappingNode {
		for i := 0; i+1 < len(mapping.Content); i += 2 {
			if mapping.Content[i].Value == name {
				return mapping.Content[i], mapping.Content[i+1]
			}
		}
	}
	return nil, nil
}

func isFlow(n *yaml.Node) bool { return n.Style&yaml.FlowStyle != 0 }

// offset turns a node's line and column, which counts characters, into bytes.
func (t yamlText) offset(n *yaml.Node) (at int) {
	for range n.Line - 1 {
		_, at = t.lineAround(at)
	}
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(string(t[at:]))
		at += size
	}
	return at
}

// lineAround returns the bounds of a line with its line break.
func (t yamlText) lineAround(at int) (start, end int) {
	line, _, found := strings.Cut(string(t[at:]), "\n")
	if end = at + len(line); found {
		end++
	}
	return strings.LastIndex(string(t[:at]), "\n") + 1, end
}

func (t yamlText) newline() string {
	if strings.Contains(string(t), "\r\n") {
		return "\r\n"
	}
	return "\n"
}

func (t yamlText) splice(start, end int, text string) yamlText {
	return t[:min(start, len(t))] + yamlText(text) + t[min(end, len(t)):]
}
