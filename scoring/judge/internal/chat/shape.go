package chat

import (
	"maps"
	"math"
	"slices"

	"github.com/go-json-experiment/json"
)

// Beyond these, an object's keys are data and no longer a tool's parameters.
const (
	maxDepth      = 4
	maxProperties = 64
)

// A shape sums up the JSON values that were seen in one place.
type shape struct {
	seen       int
	types      map[string]int
	properties map[string]*shape
	items      *shape
}

func (s *shape) observeJSON(text string) {
	var value any
	if json.Unmarshal([]byte(text), &value, lenient...) != nil { // a number out of range
		value = map[string]any{}
	}
	s.observe(value, 0)
}

func (s *shape) observe(value any, depth int) {
	if s.seen++; s.types == nil {
		s.types, s.properties, s.items = map[string]int{}, map[string]*shape{}, &shape{}
	}
	switch value := value.(type) {
	case string:
		s.types["string"]++
	case bool:
		s.types["boolean"]++
	case float64:
		if value == math.Trunc(value) {
			s.types["integer"]++
		} else {
			s.types["number"]++
		}
	case []any:
		s.types["array"]++
		for _, item := range value {
			if depth < maxDepth {
				s.items.observe(item, depth+1)
			}
		}
	case map[string]any:
		s.types["object"]++
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if s.properties[name] == nil && depth < maxDepth && len(s.properties) < maxProperties {
				s.properties[name] = &shape{}
			}
			if property := s.properties[name]; property != nil {
				property.observe(value[name], depth+1)
			}
		}
	}
}

// schema gives every value one type, and every array its items: some endpoints
// refuse less. What every call had is required.
func (s *shape) schema() map[string]any {
	kind := "string"
	for _, name := range slices.Sorted(maps.Keys(s.types)) {
		if s.types[name] > s.types[kind] {
			kind = name
		}
	}
	if kind == "integer" && s.types["number"] > 0 {
		kind = "number"
	}
	schema := map[string]any{"type": kind}
	switch kind {
	case "array":
		schema["items"] = s.items.schema()
	case "object":
		properties, required := map[string]any{}, []string{}
		for _, name := range slices.Sorted(maps.Keys(s.properties)) {
			if properties[name] = s.properties[name].schema(); s.properties[name].seen == s.types["object"] {
				required = append(required, name)
			}
		}
		schema["properties"], schema["required"] = properties, required
	}
	return schema
}
