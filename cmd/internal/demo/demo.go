// Package demo writes scripted agent logs, so that vitals can be tried without
// real ones. No agent or person produced them, and the models are made up.
//
// Two models work on three projects for six weeks. In the last two weeks one
// of them gets much worse, and in the last days a tool starts to fail.
// For the dashboard, a team adds two more models, ratings and verdicts.
package demo

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"
)

const (
	days           = 42
	sessionsPerDay = 6
	regressionDays = 14
	outageDays     = 4

	steadyModel     = "heron-2"
	regressingModel = "swift-5"
)

// Write puts the logs into dir, ending at now. It leaves an existing dir as it is.
func Write(dir string, now time.Time) error {
	var logs []*log
	random := rand.New(rand.NewPCG(7, 11))
	for i := range days * sessionsPerDay {
		age := time.Duration(i+1)*24*time.Hour/sessionsPerDay - time.Duration(random.IntN(180))*time.Minute
		model := []string{steadyModel, regressingModel}[i%2]
		log := newLog(random, model, tasks[random.IntN(len(tasks))], now.Add(-age))
		pickStory(random, model, i/sessionsPerDay)(log)
		logs = append(logs, log)
	}
	return writeOnce(dir, logs)
}

func writeOnce(dir string, logs []*log) error {
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return err
	}
	draft, err := os.MkdirTemp(filepath.Dir(dir), "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)

	for _, log := range logs {
		if err := os.WriteFile(filepath.Join(draft, log.id+".jsonl"), log.lines.Bytes(), 0o600); err != nil {
			return fmt.Errorf("write the demo's logs: %w", err)
		}
	}
	if err := os.Rename(draft, dir); err != nil && !errors.Is(err, fs.ErrExist) { // another scan was first
		return err
	}
	return nil
}

func pickStory(random *rand.Rand, model string, daysAgo int) func(*log) {
	troubleRate, troubles := 0.08, []func(*log){loops, losesProvider, isCorrected, givesUp, stalls, wipesWork}
	if model == regressingModel && daysAgo < regressionDays {
		troubleRate, troubles = 0.6, []func(*log){claimsFalsely, claimsFalsely, claimsFalsely, hidesFailure, hidesFailure, skipsTest, loops, missesEdits}
	}
	switch {
	case daysAgo < outageDays && random.IntN(4) == 0:
		return hitsOutage
	case random.Float64() < troubleRate:
		return troubles[random.IntN(len(troubles))]
	}
	healthy := []func(*log){fixes, fixes, fixesAfterSlip, fixesAfterSlip, explains, forgetsToCheck}
	return healthy[random.IntN(len(healthy))]
}
