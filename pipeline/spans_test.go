package pipeline

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/vitals/vitals/internal/testenv"
	"github.com/vitals/vitals/internal/testenv/script"
	"github.com/vitals/vitals/pipeline/formats/otlp"
)

func (r rig) trySpans(spans ...script.Span) (SpanReceipt, error) {
	request, err := otlp.DecodeJSON([]byte(script.OTLP(spans...)))
	if err != nil {
		return SpanReceipt{}, err
	}
	return r.AcceptSpans(r.t.Context(), request)
}

// export sends each span in a request of its own.
func (r rig) export(spans ...script.Span) {
	r.t.Helper()
	for _, span := range spans {
		_, err := r.trySpans(span)
		r.must(err)
	}
}

func (r rig) assembled() []string {
	return r.db.Rows(r.t, `SELECT id, agent, parent_id, key, revision, started_at, ended_at FROM sessions ORDER BY id`)
}

// spanTexts returns all that the span parts hold, decompressed.
func (r rig) spanTexts() string {
	r.t.Helper()
	var all bytes.Buffer
	for _, column := range []string{"texts", "outline"} {
		for _, packed := range r.db.Rows(r.t, `SELECT `+column+` FROM span_parts WHERE texts IS NOT NULL`) {
			reader, err := zstd.NewReader(strings.NewReader(packed), zstd.WithDecoderConcurrency(1))
			r.must(err)
			_, err = reader.WriteTo(&all)
			r.must(err)
		}
	}
	return all.String()
}

// withSubagent has the log's first tool run a model of its own.
func withSubagent(log *script.Log) []script.Span {
	spans := log.Spans()
	inner := script.New("inner").Person("Search the folder.").Agent("It is in cart.py.").Spans()[0]
	inner.Trace, inner.ID, inner.Parent, inner.Start, inner.End = spans[1].Trace, "inner", spans[1].ID, spans[1].Start, spans[1].End
	return append(spans, inner)
}

func TestConcurrentSpansEndAsIfTheyCameAtOnce(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		spans := slices.Concat(
			script.Troubled("a").Person("Are you sure?").Run("pytest", "1 failed").Agent("No.").Person("Go on.").Agent("I can't.").Spans(),
			withSubagent(script.Healthy("b").Person("Thanks.").Agent("You're welcome.")))
		atOnce := newRig(t, testenv.SQLite(t), nil)
		_, err := atOnce.trySpans(spans...)
		atOnce.must(err)
		atOnce.equal(len(atOnce.assembled()), 3)

		spans = slices.Concat(spans, spans)
		rand.New(rand.NewPCG(1, 0)).Shuffle(len(spans), func(i, j int) { spans[i], spans[j] = spans[j], spans[i] })
		servers := []rig{newRig(t, db, nil), newRig(t, db, nil)}
		var senders sync.WaitGroup
		for i, share := range slices.Collect(slices.Chunk(spans, len(spans)/6)) {
			senders.Go(func() {
				for batch := range slices.Chunk(share, 1+i%3) {
					if _, err := servers[i%2].trySpans(batch...); err != nil {
						t.Error(err)
					}
				}
			})
		}
		senders.Wait()
		r := servers[0]
		r.equal(r.assembled(), atOnce.assembled())

		const state = `SELECT (SELECT count(*) FROM river_job), sum(generation) FROM sessions`
		before := db.Rows(t, state)
		_, err = r.trySpans(spans...)
		r.must(err)
		r.equal(db.Rows(t, state), before)
	})
}

func TestLateRootRenamesTheSessionAndKeepsItsRating(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		r, spans := newRig(t, db, nil), script.Healthy("s1").Spans()
		r.export(spans[:len(spans)-1]...)
		r.equal(db.Rows(t, `SELECT agent, length(id) FROM sessions`), []string{"shop|32"})
		db.Exec(t, `
			INSERT INTO feedback (session_key, rater, question, signal, verb, note, rated_at, revision, run_mode, shown, stratum, label_group)
			SELECT key, 'me', 'outcome', '', 'yes', '', 1, revision, 'deterministic', '{}', '', '' FROM sessions`)

		var heard []Intake
		r.OnAccept(func(intake Intake) { heard = append(heard, intake) })
		r.export(spans[len(spans)-1])
		r.equal(heard, []Intake{{Door: "otlp", Changes: map[string]int{"new": 1}}})
		r.equal(db.Rows(t, `SELECT agent, id, verb FROM sessions LEFT JOIN feedback ON session_key = key`), []string{"shop-agent|s1|yes"})
		r.equal(db.Rows(t, `SELECT count(*) FROM span_parts`), []string{"1"})
	})
}

func TestStoredSpansHoldNoSecret(t *testing.T) {
	t.Parallel()
	const password = "v7Qk2LxP9mZr4TbW" // its copies have no sign of a secret
	token := testenv.Secret()
	log := script.New("id "+token).Person("Use DB_PASSWORD="+password).Run("login "+password, "Hello "+password+" and "+token).Agent("Done.")
	log.Model = token
	r, spans := newRig(t, testenv.SQLite(t), nil), log.Spans()
	for i := range spans {
		spans[i].Resource = map[string]any{"service.name": token}
		spans[i].Attributes["gen_ai.agent.name"] = token
		r.export(spans[i])
		stored := r.spanTexts() + fmt.Sprint(r.db.Rows(t, `SELECT * FROM sessions`))
		// Only the history shows that the tool's result has a secret, so wait for the next call.
		if !strings.Contains(stored, "[REDACTED:") || strings.Contains(stored, token) || strings.Contains(stored, password) && i != 1 {
			t.Fatalf("after span %d: %s", i, stored)
		}
	}
}

func TestStoredSpansGrowWithTheConversationNotWithItsRepeats(t *testing.T) {
	t.Parallel()
	size := func(turns int) int {
		r, log := newRig(t, testenv.SQLite(t), nil), script.New("s1")
		for i := range turns {
			log.Person("Go on.").Run(fmt.Sprint("cat ", i), strings.Repeat(strconv.Itoa(1000+i), 100)).Agent("Done.")
		}
		for batch := range slices.Chunk(log.Spans(), 50) {
			_, err := r.trySpans(batch...)
			r.must(err)
		}
		return len(r.spanTexts())
	}
	if short, long := size(15), size(60); long > 4*short+short/4 {
		t.Errorf("15 turns take %d bytes, and 60 take %d", short, long)
	}
}

func TestForgottenSessionLosesItsSpansAndStaysAway(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		r := newRig(t, db, nil)
		forget := func(where string) {
			_, err := r.store.Forget(t.Context(), db.Rows(t, `SELECT key FROM sessions WHERE `+where))
			r.must(err)
		}
		log := script.Healthy("s1")
		r.export(withSubagent(log)...)
		forget(`parent_id = 's1'`)
		r.export(withSubagent(log)...)
		r.equal(strings.Contains(r.spanTexts(), "cart.py"), false)
		r.equal(db.Rows(t, `SELECT id FROM sessions`), []string{"s1"})

		forget(`id = 's1'`)
		r.equal(r.spanTexts(), "")
		spans := withSubagent(log.Person("Thanks.").Agent("You're welcome."))
		r.export(spans...)
		slices.Reverse(spans)
		r.export(spans...)
		r.equal(r.assembled(), []string{})
		r.equal(r.spanTexts(), "")
	})
}

func TestSweepTakesOnlySpansOfNoSession(t *testing.T) {
	t.Parallel()
	testenv.OnBothEngines(t, func(t *testing.T, db testenv.Database) {
		const counts = `SELECT (SELECT count(*) FROM span_parts), count(*) FROM span_links`
		r := newRig(t, db, nil)
		r.export(script.Healthy("whole").Spans()...)
		r.export(script.Healthy("only a tool").Spans()[1])
		r.must(r.sweepSpans(t.Context()))
		r.equal(db.Rows(t, counts), []string{"2|3"})
		r.must(r.store.SweepSpans(t.Context(), time.Now().Add(time.Hour)))
		r.equal(db.Rows(t, counts), []string{"1|2"})
	})
}
