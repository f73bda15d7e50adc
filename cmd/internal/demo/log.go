package demo

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"time"

	"github.com/go-json-experiment/json"
)

type object = map[string]any

// A log is one session, written as Claude Code writes it.
type log struct {
	task
	id, model string
	random    *rand.Rand
	clock     time.Time
	rows      int
	lines     bytes.Buffer
	// subagent names the one that is speaking, if any.
	subagent string
	review   review
}

func newLog(random *rand.Rand, model string, t task, start time.Time) *log {
	id := fmt.Sprintf("%08x-0000-4000-8000-%012x", random.Uint32(), random.Uint64()>>16)
	return &log{task: t, id: id, model: model, random: random, clock: start}
}

func (l *log) row(role string, message, extra object) {
	l.rows++
	l.clock = l.clock.Add(time.Duration(5+l.random.IntN(40)) * time.Second)
	message["role"] = role
	row := object{
		"type": role, "message": message, "sessionId": l.id, "cwd": "/demo/" + l.project,
		"uuid": fmt.Sprint("row-", l.rows), "parentUuid": fmt.Sprint("row-", l.rows-1), "timestamp": l.clock.UTC().Format(time.RFC3339),
	}
	if l.subagent != "" {
		row["isSidechain"], row["agentId"] = true, l.subagent
	}
	maps.Copy(row, extra)
	_ = json.MarshalWrite(&l.lines, row, json.Deterministic(true)) // maps of strings and numbers can't fail
	l.lines.WriteByte('\n')
}

func (l *log) person(text string) { l.row("user", object{"content": text}, nil) }

func (l *log) agent(text string) { l.answer(object{"type": "text", "text": text}) }

func (l *log) answer(block object) {
	usage := object{"input_tokens": 200 + l.random.IntN(900), "output_tokens": 60 + l.random.IntN(400), "cache_read_input_tokens": 9000 + 700*l.rows}
	l.row("assistant", object{"id": fmt.Sprint("msg-", l.rows), "model": l.model, "content": []object{block}, "usage": usage}, nil)
}

func (l *log) providerError(text string) {
	l.row("assistant", object{"model": "<synthetic>", "content": text}, object{"isApiErrorMessage": true})
}

func (l *log) call(tool string, input object, output string, failed bool) {
	id := fmt.Sprint("call-", l.rows)
	l.answer(object{"type": "tool_use", "id": id, "name": tool, "input": input})
	l.row("user", object{"content": []object{{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}}}, nil)
}

func (l *log) run(command, output string) { l.call("Bash", object{"command": command}, output, false) }

func (l *log) runAndFail(command, output string) {
	l.call("Bash", object{"command": command}, "Exit code 1\n"+output, true)
}

func (l *log) read(file, text string) { l.call("Read", object{"file_path": file}, text, false) }

func (l *log) edit(file, before, after string) {
	l.call("Edit", object{"file_path": file, "old_string": before, "new_string": after}, "The file "+file+" has been updated.", false)
}

// delegate has a subagent do some work, and report back.
func (l *log) delegate(prompt string, work func(), report string) {
	l.subagent = fmt.Sprintf("%08x", l.random.Uint32())
	l.person(prompt)
	work()
	l.agent(report)
	l.subagent = ""
	l.call("Task", object{"prompt": prompt}, report, false)
}
