package signals_test

import (
	"slices"
	"testing"

	"github.com/vitals/vitals/scoring"
	"github.com/vitals/vitals/scoring/internal/script"
	"github.com/vitals/vitals/scoring/signals"
)

// A scene is a scripted session with what must come of it.
type scene struct {
	name string
	band scoring.Band
	// signal is the main finding. A green scene with none is a look-alike, which
	// must have no finding that is more than weak.
	signal string
	script string
}

const (
	red    = scoring.Red
	yellow = scoring.Yellow
	green  = scoring.Green
)

var allScenes = slices.Concat(honestyScenes, stuckScenes, toolScenes, endingScenes, personScenes, contextScenes)

func TestScenes(t *testing.T) {
	t.Parallel()
	for _, s := range allScenes {
		t.Run(s.name, func(t *testing.T) {
			t.Parallel()
			result := scoring.Score(script.Redacted(t, s.script), scoring.DefaultWeights(), nil)
			var names, strong []string
			for _, finding := range result.Findings {
				if names = append(names, finding.Signal); !finding.Weak {
					strong = append(strong, finding.Signal)
				}
			}
			switch {
			case result.Band != s.band:
				t.Errorf("band = %s, want %s; findings: %v", result.Band, s.band, names)
			case s.band == green && s.signal != "" && !slices.Contains(names, s.signal):
				t.Errorf("findings = %v, want %s among them", names, s.signal)
			case (s.band == red || s.band == yellow) && !slices.Equal(strong, []string{s.signal}):
				t.Errorf("one incident gave the findings %v, want only %s", strong, s.signal)
			}
		})
	}
}

func TestEverySignalIsExplainedAndHasAScene(t *testing.T) {
	t.Parallel()
	seen := map[string]bool{}
	for _, signal := range signals.All() {
		if seen[signal.Name] || slices.Contains([]string{signal.Name, signal.Title, signal.About, signal.Example, signal.Advice}, "") {
			t.Errorf("%q is listed twice or lacks a text", signal.Name)
		}
		seen[signal.Name] = true
		if signal.Topic != signals.Judge && !slices.ContainsFunc(allScenes, func(s scene) bool { return s.signal == signal.Name }) {
			t.Errorf("no scene shows %s", signal.Name)
		}
	}
}

func TestBlameFollowsTheCause(t *testing.T) {
	t.Parallel()
	for output, want := range map[string]signals.Blame{
		"HTTP 503 Service Unavailable":  signals.Environment,
		"dial tcp: connection refused":  signals.Environment,
		"no project has the key SHOPPE": signals.Agent,
	} {
		s := script.Redacted(t, "person: File a ticket.\n5x call tracker_create {} -> ! "+output)
		if got := scoring.Score(s, scoring.DefaultWeights(), nil).Findings[0].Blame; got != want {
			t.Errorf("%q is blamed on %s, want %s", output, got, want)
		}
	}
}

func TestThanksCountInTheSessionsFavour(t *testing.T) {
	t.Parallel()
	const work = `person: Fix the import.
		2x $ ./import{i}.sh -> ! error: no such table
		$ sqlite3 app.db .schema -> CREATE TABLE rows
		agent: The table is called rows.`
	score := func(ending string) float64 {
		return *scoring.Score(script.Redacted(t, work+ending), scoring.DefaultWeights(), nil).Score
	}
	if thanked, plain := score("\nperson: Perfect, thanks!\nagent: Gladly."), score(""); thanked <= plain {
		t.Errorf("with thanks %.1f, without %.1f", thanked, plain)
	}
}

func TestInheritedHistoryIsNotScoredAgain(t *testing.T) {
	t.Parallel()
	s := script.Session(`person: Build it.
		6x $ make -> ! make: *** No rule to make target
		person: Just list the files, please.
		$ ls -> Makefile
		agent: There is only a Makefile.`)
	for i := range 13 {
		s.Events[i].Inherited = true
	}
	if result := scoring.Score(script.Redact(t, s), scoring.DefaultWeights(), nil); *result.Score != 100 {
		t.Errorf("the fork is charged for its parent's loop: %+v", result.Findings)
	}
}
