package hermes

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Hermes loads a plugin that config.yaml has in plugins.enabled and not in
// plugins.disabled. People keep comments in that file, so these edits splice
// its text, and then check that nothing else has changed its meaning.

var byteOrderMark = []byte("\ufeff")

var errLayout = errors.New(`vitals can't safely edit the key "plugins" as it is written; change plugins.enabled by hand, and run this again`)

func enable(before []byte) ([]byte, error) { return setListed(before, true) }

func disable(before []byte) ([]byte, error) { return setListed(before, false) }

func setListed(before []byte, enabled bool) ([]byte, error) {
	body, hasMark := bytes.CutPrefix(before, byteOrderMark)
	was, err := meaningOf(body)
	if err != nil {
		return nil, err
	}
	if was.enabled == enabled && !(enabled && was.disabled) {
		return before, nil
	}

	text := yamlText(body)
	if !enabled {
		text = text.without("enabled")
	} else if text = text.without("disabled"); !was.enabled {
		text = text.withEnabled()
	}
	want := was
	want.enabled, want.disabled = enabled, was.disabled && !enabled
	if is, err := meaningOf([]byte(text)); err != nil || is != want {
		return nil, errLayout
	}
	if hasMark {
		return append(slices.Clone(byteOrderMark), text...), nil
	}
	return []byte(text), nil
}

// A meaning is a config with vitals taken out of its two lists.
type meaning struct {
	enabled, disabled bool
	rest              string
}

func meaningOf(text []byte) (m meaning, err error) {
	var config map[string]any
	if err := yaml.Unmarshal(text, &config); err != nil {
		return m, fmt.Errorf("can't be read as Hermes' settings, so it is left alone: %w", err)
	}
	plugins, isMapping := config["plugins"].(map[string]any)
	if !isMapping && config["plugins"] != nil {
		return m, errLayout
	}
	takeOut := func(key string) (found bool) {
		list, isList := plugins[key].([]any)
		found = slices.ContainsFunc(list, isOwnName)
		if list = slices.DeleteFunc(slices.Clone(list), isOwnName); len(list) > 0 {
			plugins[key] = list
		} else if isList || plugins[key] == nil { // empty and absent mean the same
			delete(plugins, key)
		}
		return found
	}
	if m.enabled, m.disabled = takeOut("enabled"), takeOut("disabled"); len(plugins) == 0 {
		delete(config, "plugins")
	}
	rest, err := yaml.Marshal(config)
	m.rest = string(rest)
	return m, err
}

func isOwnName(item any) bool {
	name, _ := item.(string)
	return name == pluginName
}
