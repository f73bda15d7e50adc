package dashboard

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/cmd/internal/server/web"
	"github.com/vitals/vitals/internal/scored"
	"github.com/vitals/vitals/internal/store"
	"github.com/vitals/vitals/pipeline"
	"github.com/vitals/vitals/scoring/verdict"
)

// The tests of the command reach the other states through a real server.
func TestPagesExplainTheirRareStates(t *testing.T) {
	later := time.Now().Add(time.Hour)
	status := &pipeline.Status{
		Queues:     []pipeline.QueueStatus{{Name: "score", QueueDepth: store.QueueDepth{Due: 1200, Failed: 1, OldestDueSeconds: 180}}},
		FailedJobs: []pipeline.FailedJob{{Cause: "the <disk> is full", RetryAt: &later}, {Cause: "a fault"}},
		Judge:      pipeline.JudgeStatus{Running: true, Automatic: true},
	}
	invented := verdict.Answer{Grade: verdict.Fail, Unverified: true}
	gone := verdict.Answer{Grade: verdict.Fail, Evidence: []verdict.Quote{{EventID: "gone", Text: "an old quote"}}}
	stale := &scored.Detail{Runs: []scored.Run{
		{Mode: scored.DeepSuccess, Stale: true, Judging: &scored.Judging{Verdict: verdict.Verdict{verdict.GoalCompletion: invented, verdict.Hallucination: gone}}},
		{Mode: scored.DeepFailed, Cause: new("no answer")},
	}}
	search := sessionsPage{Page: &store.Page{NextOffset: new(2000), Searched: 2000}, selection: selection{"search": {"x"}}}
	search.Query.Search = "x"

	for name, c := range map[string]struct {
		content any
		texts   []string
	}{
		"pipeline": {pipelinePage{status}, []string{"1,200", "3 min", "the &lt;disk&gt; is full", "Will retry", "Gave up", "a sample of the sessions"}},
		"session": {
			sessionPage{Detail: stale, Timeline: newTimeline("/s", nil, nil, 1)},
			[]string{"This verdict is stale", "Unverified", "an old quote", "The judge failed", "no answer", "too little in this session"},
		},
		"sessions": {search, []string{"Nothing found so far", "sessions 1 to 2,000", "offset=2000&amp;search=x"}},
		"problems": {problemsPage{Period: &period{AsOf: time.Now().Add(-time.Hour)}}, []string{"These figures are from"}},
	} {
		page := httptest.NewRecorder()
		v := &visit{w: page, r: httptest.NewRequest(http.MethodGet, "/", nil), Visitor: &visitor{}}
		if err := (&dashboard{backend: &web.Backend{}}).show(v, http.StatusOK, name, name, c.content); err != nil {
			t.Fatal(err)
		}
		for _, text := range c.texts {
			if !strings.Contains(page.Body.String(), text) {
				t.Errorf("the page %s lacks %q", name, text)
			}
		}
	}
}
