package pipeline

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/pipeline/trace"
)

// traces returns the sessions of each trace that trace.auto has written, and takes the files away if asked.
func (r rig) traces(take bool) (families []string) {
	r.t.Helper()
	paths, err := filepath.Glob(filepath.Join(r.settings.AutoTraceDir(), "*"))
	r.must(err)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		r.must(err)
		loaded, err := trace.Load(r.redactor, strings.NewReader(string(text)))
		r.must(err)
		var ids []string
		for _, part := range loaded.Parts() {
			ids = append(ids, part.Session.Content().ID)
		}
		if families = append(families, strings.Join(ids, " ")); take {
			r.must(os.Remove(path))
		}
	}
	return families
}

func TestEachStateOfASessionIsTracedOnce(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		r, ctx, old := newRig(t, db, map[string]string{"VITALS_TRACE_AUTO": "true"}), t.Context(), time.Now().Add(-time.Hour)
		r.save("rested", "", old)
		r.save("waiting", "", old)
		r.save("at-work", "waiting", time.Now())
		running := r.save("running", "", time.Now())
		_, err := r.CatchUp(ctx)
		r.must(err)

		for _, want := range [][]string{{"rested"}, nil} {
			r.must(r.TraceIdle(ctx))
			r.equal(r.traces(true), want)
		}
		for _, want := range [][]string{{"running"}, nil} {
			r.must(r.TraceEnded(ctx, running))
			r.equal(r.traces(true), want)
		}
		r.save("late", "rested", old)
		r.must(r.TraceIdle(ctx))
		r.equal(r.traces(true), []string{"rested late"})
	})
}

func TestForgottenSessionLeavesEveryTraceThatHeldIt(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		r, ctx, old := newRig(t, db, map[string]string{"VITALS_TRACE_AUTO": "true"}), t.Context(), time.Now().Add(-time.Hour)
		main := r.save("main", "", old)
		r.save("child", "main", old)
		grandchild := r.save("grandchild", "child", old)
		forget := func(key string) {
			_, err := r.store.Forget(ctx, []string{key})
			r.must(err)
			r.must(RemoveForgottenTraces(ctx, r.store, r.settings))
			r.equal(r.traces(false), []string{})
		}
		r.must(r.tendTraces(ctx))
		r.equal(r.traces(false), []string{"main child grandchild"})
		forget(grandchild)

		r.must(r.tendTraces(ctx))
		r.equal(r.traces(false), []string{"main child"})
		r.must(os.WriteFile(filepath.Join(r.settings.AutoTraceDir(), "."+main+trace.Extension+"-123"), nil, 0o600)) // a crash's draft
		forget(main)
		r.equal(db.Rows(t, `SELECT trace_key FROM traced`), []string{})
	})
}
