package conversation

import (
	"cmp"
	"hash/maphash"
	"slices"

	"github.com/vitals/vitals/scoring/session"
)

// maxOpenThreads bounds memory. A conversation that pauses for that many others
// is taken to be over.
const maxOpenThreads = 1000

// threads joins requests and responses into sessions. Each request repeats its
// conversation so far or names the response before it, and a proxy's log has
// several conversations at once.
type threads struct {
	open []*thread // the one that went on last is last
	seed maphash.Seed
}

type thread struct {
	*draft

	// Digests of the last request, and of that with its answer. They are equal
	// where there was none, as after an error.
	asked, answered uint64
	responseID      string
}

// add takes a request with its response. It returns a session that is over, or nil.
func (ts *threads) add(request *draft, response *body) (over *draft) {
	if ts.open == nil {
		ts.seed = maphash.MakeSeed()
	}
	var asked uint64
	ends := make(map[uint64]int, len(request.Events)) // of each prefix of the request, by its digest
	for i := range request.Events {
		asked = ts.extend(asked, &request.Events[i])
		ends[asked] = i + 1
	}
	delete(ends, 0) // a system prompt alone links nothing

	t := &thread{draft: request}
	if at, known := ts.find(request, ends); at >= 0 {
		t = ts.open[at]
		ts.open = slices.Delete(ts.open, at, at+1)
		t.dialect = cmp.Or(t.dialect, request.dialect)
		for _, e := range request.Events[known:] {
			if e.Purpose != session.SystemPrompt {
				e.Time = cmp.Or(e.Time, request.Started)
				t.Add(e)
			}
		}
	}
	first := len(t.Events)
	t.addReply(response)
	t.asked, t.answered, t.responseID = asked, asked, cmp.Or(string(response.ID), request.follows)
	for i := first; i < len(t.Events); i++ {
		t.answered = ts.extend(t.answered, &t.Events[i])
	}

	if ts.open = append(ts.open, t); len(ts.open) > maxOpenThreads {
		over, ts.open = ts.open[0].draft, slices.Delete(ts.open, 0, 1)
	}
	return over
}

// find returns the place of the thread that a request goes on with, or -1, and
// how many of the request's events that thread has.
func (ts *threads) find(request *draft, ends map[uint64]int) (at, known int) {
	at = -1
	for i, t := range ts.open {
		if request.follows != "" && request.follows == t.responseID {
			return i, 0
		}
		if end := ends[t.answered]; end > known {
			at, known = i, end
		}
	}
	if at >= 0 {
		return at, known
	}
	// A client can rewrite an answer before it sends it back. The same request
	// again, with no answer in it, is another trial.
	for i, t := range ts.open {
		end := ends[t.asked]
		if end == 0 || end == len(request.Events) || !isAnswer(request.Events[end]) {
			continue
		}
		for end < len(request.Events) && isAnswer(request.Events[end]) {
			end++
		}
		if end > known {
			at, known = i, end
		}
	}
	return at, known
}

func isAnswer(e session.Event) bool { return e.Kind == session.Assistant || e.Kind == session.ToolCall }

// extend leaves out what clients change between requests: their own notices,
// and the text of old results.
func (ts *threads) extend(digest uint64, e *session.Event) uint64 {
	if e.Kind == session.Injected || e.Kind == session.ProviderError {
		return digest
	}
	return maphash.Comparable(ts.seed, struct {
		before   uint64
		kind     session.Kind
		identity string
	}{digest, e.Kind, cmp.Or(e.CallID, e.Text)})
}
