//go:build linux

package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

var (
	kills    = flag.Int("kills", 12, "how often TestFaults kills vitals on each engine")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of the moments of those kills")
)

// A moment is a number of write calls, to a file or a socket. Unlike a time, it
// means much the same on a busy machine.
func (s *stage) testKills(t *testing.T) {
	var mu sync.Mutex
	landings := map[string]int{}
	t.Cleanup(func() {
		all, midway := 0, 0
		for _, place := range slices.Sorted(maps.Keys(landings)) {
			t.Logf("%3d  %s", landings[place], place)
			if all += landings[place]; !strings.HasSuffix(place, notBegun) && !strings.HasSuffix(place, allDone) {
				midway += landings[place]
			}
		}
		if t.Logf("%d of %d kills left work half done", midway, all); midway < all/8 {
			t.Error("too few to show anything")
		}
	})

	tasks, random := append(s.tasks(), s.firstScan), rand.New(rand.NewPCG(*killSeed, 0))
	for i := range *kills {
		k, share := tasks[i%len(tasks)], (float64(i)+random.Float64())/float64(*kills)
		inParallel(t, fmt.Sprint(k.name, " ", i), func(t *testing.T) {
			place := s.kill(t, k, int(share*float64(k.writes)))
			mu.Lock()
			defer mu.Unlock()
			landings[k.name+": "+place]++
		})
	}
}

const (
	notBegun = "nothing committed"
	allDone  = "all committed"
)

// kill says where the kill landed.
func (s *stage) kill(t *testing.T, k *task, moment int) (place string) {
	u := s.userFor(t, k)
	p := u.start(k.args...)
	p.awaitWrites(moment)
	must(t, p.Process.Kill())
	r := p.wait()
	if r.status == exitOK { // too late, which counts for nothing
		return s.kill(t, k, moment*9/10)
	}
	r.exits(-1)

	remains := u.db.Remains(t)
	tables, busy := len(remains.Tables(t)), ""
	if tables == s.tables {
		busy = strings.Join(remains.Rows(t, `
			SELECT ', a ' || kind || ' job ' || CASE WHEN state = 'running' THEN 'running' ELSE 'waiting' END FROM river_job WHERE finalized_at IS NULL
			UNION SELECT ', a call open' FROM judge_calls WHERE worker IS NOT NULL ORDER BY 1`), "")
	}
	switch left := s.recovers(u, k, r, remains); {
	case tables == 0:
		return notBegun
	case tables < s.tables:
		return "migrating"
	case len(without(left, s.before)) == 0:
		return notBegun + busy
	case len(without(k.want, left)) == 0:
		return allDone + busy
	}
	return "part committed" + busy
}

// awaitWrites returns once the process has made so many write calls, or has
// ended, with the last count that it saw. -1 waits for the end.
func (p *process) awaitWrites(count int) (made int) {
	tick := time.NewTicker(200 * time.Microsecond)
	defer tick.Stop()
	for ; !p.hasEnded(); <-tick.C {
		if made = max(made, p.procNumber("io", "syscw:")); count >= 0 && made >= count {
			break
		}
	}
	return made
}

// hasEnded leaves the exit status to be waited for.
func (p *process) hasEnded() bool {
	var info unix.Siginfo
	must(p.t, unix.Waitid(unix.P_PID, p.Process.Pid, &info, unix.WEXITED|unix.WNOHANG|unix.WNOWAIT, nil))
	return info.Signo != 0
}

// procNumber reads the number after a label in one of the process's files in
// /proc. It is 0 once that is gone.
func (p *process) procNumber(file, label string) (number int) {
	text, _ := os.ReadFile(fmt.Sprintf("/proc/%d/%s", p.Process.Pid, file))
	_, rest, _ := strings.Cut(string(text), label)
	_, _ = fmt.Sscan(rest, &number)
	return number
}
