//go:build linux || darwin

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/vitals/vitals/internal/testenv/script"
)

// corpora have sessions of about 250 kB, and then very many small ones.
var corpora = []struct{ sessions, calls int }{{100, 40}, {400, 40}, {1600, 40}, {2000, 1}, {20_000, 1}}

func forEachCorpus(b *testing.B, benchmark func(b *testing.B, u *user, bytes int64)) {
	for _, corpus := range corpora {
		b.Run(fmt.Sprintf("sessions=%d/calls=%d", corpus.sessions, corpus.calls), func(b *testing.B) {
			u, random, bytes := newUser(b), rand.New(rand.NewPCG(1, 2)), int64(0)
			for i := range corpus.sessions {
				log := codingSession(random, corpus.calls)
				info, err := os.Stat(log.Write(b, u.path(fmt.Sprint(".claude/projects/project-", i%20))))
				must(b, err)
				bytes += info.Size()
			}
			u.run("version") // builds the binary
			benchmark(b, u, bytes)
		})
	}
}

// forgetOwnPeak is there because Linux counts a parent's peak memory towards its child's.
func forgetOwnPeak() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // only Linux has the file
}

func BenchmarkColdScan(b *testing.B) {
	forEachCorpus(b, func(b *testing.B, u *user, bytes int64) {
		var used usage
		b.SetBytes(bytes)
		forgetOwnPeak()
		for b.Loop() {
			used.scan(u.withAnotherStore(), " new)")
		}
		b.ReportMetric(float64(bytes)/1e6, "MB")
		b.ReportMetric(float64(bytes)/1e6*float64(b.N)/used.cpu.Seconds(), "MB/cpu-s")
		b.ReportMetric(used.peakMiB, "peak-MiB")
	})
}

func BenchmarkScanWithNothingChanged(b *testing.B) {
	forEachCorpus(b, func(b *testing.B, u *user, _ int64) {
		u.scan()
		var used usage
		forgetOwnPeak()
		for b.Loop() {
			used.scan(u, "(nothing new)")
		}
		b.ReportMetric(used.cpu.Seconds()*1000/float64(b.N), "cpu-ms/op")
		b.ReportMetric(used.peakMiB, "peak-MiB")
	})
}

// A usage sums up what the scans cost.
type usage struct {
	cpu     time.Duration
	peakMiB float64
}

func (used *usage) scan(u *user, wantReport string) {
	scan := u.start("scan")
	scan.wait().exits(exitOK).prints(wantReport)
	state := scan.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" { // it counts bytes, where Linux counts KiB
		peak /= 1024
	}
	used.cpu, used.peakMiB = used.cpu+state.UserTime()+state.SystemTime(), max(used.peakMiB, peak)
}

// codingSession reads, edits and tests. As in a real log, most bytes are tool
// output, each result is there twice, and some words look like a secret's name.
func codingSession(random *rand.Rand, calls int) *script.Log {
	log := script.New(fmt.Sprintf("%08x-0000-4000-8000-%012x", random.Uint32(), random.Uint64()>>16))
	for i := range calls {
		if i%10 == 0 {
			log.Person("Please change how the " + sentence(random))
		}
		switch file := "src/" + word(random) + ".go"; random.IntN(10) {
		case 0:
			log.Fail("go test ./...", "--- FAIL: Test"+word(random)+"\n"+source(random, 15))
		case 1:
			log.Run("go test ./...", "ok  \texample.com/"+word(random)+"\t0.2s")
		case 2, 3:
			log.Agent("Next, the "+sentence(random)).Edit(file, source(random, 6), source(random, 8))
		default:
			log.Call("Read", map[string]any{"file_path": file}, source(random, 1+random.IntN(140)), false)
		}
	}
	return log.Agent("Now the " + sentence(random))
}

var vocabulary = strings.Fields(`account batch buffer cache client config context count cursor delay entry error field filter
	handler header index invoice item key limit message name offset order parser path price queue reader request result route
	server session state status stream token total user value worker writer`)

func word(random *rand.Rand) string { return vocabulary[random.IntN(len(vocabulary))] }

func sentence(random *rand.Rand) string {
	return fmt.Sprintf("%s passes its %s to the %s, and keeps the %s of each %s.", word(random), word(random), word(random), word(random), word(random))
}

func source(random *rand.Rand, lines int) string {
	shapes := []string{"\t%s, err := %s.Load(ctx, %s)", "\tif %s.%s == \"%s\" {", "// The %s holds one %s for each %s.", "\t\treturn %s(%s[%s])"}
	var text strings.Builder
	for line := range lines {
		fmt.Fprintf(&text, "%6d\t"+shapes[random.IntN(len(shapes))]+"\n", line+1, word(random), word(random), word(random))
	}
	return text.String()
}
