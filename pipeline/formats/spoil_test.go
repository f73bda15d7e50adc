package formats_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

// A spoiler writes a log again as it may be met in the wild.
type spoiler func(log string) string

func replace(old, with string) spoiler {
	return func(log string) string { return strings.ReplaceAll(log, old, with) }
}

func around(before, after string) spoiler {
	return func(log string) string { return before + log + after }
}

func chain(spoilers ...spoiler) spoiler {
	return func(log string) string {
		for _, spoil := range spoilers {
			log = spoil(log)
		}
		return log
	}
}

func besideEachLine(line string) spoiler {
	return chain(replace("\n", "\n"+line+"\n"), around(line+"\n", ""))
}

func asUTF16(order binary.AppendByteOrder) spoiler {
	return func(log string) string {
		var encoded []byte
		for _, unit := range utf16.Encode([]rune(log)) {
			encoded = order.AppendUint16(encoded, unit)
		}
		return string(encoded)
	}
}

func gzipped(log string) string {
	var packed bytes.Buffer
	write(gzip.NewWriter(&packed), log)
	return packed.String()
}

func zstdPacked(log string) string {
	var packed bytes.Buffer
	write(must(zstd.NewWriter(&packed, zstd.WithEncoderLevel(zstd.SpeedFastest))), log)
	return packed.String()
}

func write(w io.WriteCloser, text string) {
	must(io.WriteString(w, text))
	must(0, w.Close())
}

// must is for steps that work in memory on a sample, and so can't fail.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func indented(log string) string {
	var out bytes.Buffer
	for line := range strings.Lines(log) {
		must(0, json.Indent(&out, []byte(line), "", "  "))
	}
	return out.String()
}

type object = map[string]json.RawMessage

// eachObject edits every object of the log's own, at any depth. What a model
// or a tool wrote is left alone.
func eachObject(edit func(object)) spoiler {
	var visit func(json.RawMessage) json.RawMessage
	visit = func(value json.RawMessage) json.RawMessage {
		var list []json.RawMessage
		var fields object
		if json.Unmarshal(value, &list) == nil && list != nil {
			for i := range list {
				list[i] = visit(list[i])
			}
			return must(json.Marshal(list))
		}
		if json.Unmarshal(value, &fields) != nil || fields == nil {
			return value
		}
		for name := range fields {
			isToolsOwn := name == "content" && string(fields["role"]) == `"tool"`
			if !isToolsOwn && !slices.Contains([]string{"input", "arguments"}, name) {
				fields[name] = visit(fields[name])
			}
		}
		edit(fields)
		return must(json.Marshal(fields))
	}
	return func(log string) string {
		var out strings.Builder
		for line := range strings.Lines(log) {
			out.Write(visit(json.RawMessage(line)))
			out.WriteByte('\n')
		}
		return out.String()
	}
}

// withFields adds the named fields to every object that lacks them.
func withFields(names, value string) spoiler {
	return eachObject(func(fields object) {
		for name := range strings.FieldsSeq(names) {
			if fields[name] == nil {
				fields[name] = json.RawMessage(value)
			}
		}
	})
}
