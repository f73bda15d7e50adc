package timeline

import (
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"strconv"
	"unsafe"

	"github.com/vitals/vitals/scoring/session"
)

// nameEvents makes each id unique. An id depends only on earlier events, so
// appending changes none.
func (b *Builder) nameEvents() {
	uses := make(map[string]int, len(b.Events))
	for i := range b.Events {
		e := &b.Events[i]
		if e.ID == "" {
			e.ID = fmt.Sprintf("e%d-%04x", i+1, contentCheck(e))
		}
		// One row of the host can hold several events.
		for base := e.ID; uses[e.ID] > 0; e.ID = base + "." + strconv.Itoa(uses[base]) {
			uses[base]++
		}
		uses[e.ID] = 1
	}
}

// contentCheck tells apart two events that had the same place in a rewritten
// log. It is taken before redaction, so it is too short to confirm a secret.
func contentCheck(e *session.Event) uint16 {
	add := func(sum uint32, text string) uint32 {
		return crc32.Update(sum, crc32.IEEETable, unsafe.Slice(unsafe.StringData(text), len(text)))
	}
	sum := add(add(0, e.Tool), e.Text)
	for _, arg := range e.Args {
		sum = add(sum, arg.Value)
	}
	return uint16(sum)
}

// idFromOpening names a session by its events up to the agent's first reply
// to a request, so that the id survives appending, copying and compressing.
func (b *Builder) idFromOpening() string {
	sum := sha256.New()
	asked := false
	for i := range b.Events {
		e := &b.Events[i]
		fmt.Fprintln(sum, e.ID, len(e.Text))
		if asked && (e.Kind == session.Assistant || e.Kind == session.ToolCall) {
			break
		}
		asked = asked || e.IsRequest()
	}
	return fmt.Sprintf("%x", sum.Sum(nil)[:8])
}
