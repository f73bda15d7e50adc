package gcpace_test

import (
	"runtime"
	"runtime/metrics"
	"testing"

	"github.com/vitals/vitals/cmd/internal/gcpace"
	"github.com/vitals/vitals/internal/testenv"
)

func TestTheRoomFollowsTheHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	gcpace.Start()
	settlesAt := func(percent uint64) func() bool {
		return func() bool {
			runtime.GC()
			setting := []metrics.Sample{{Name: "/gc/gogc:percent"}}
			metrics.Read(setting)
			return setting[0].Value.Uint64() == percent
		}
	}
	session := make([]byte, 200<<20)
	testenv.Await(t, "little room over a large heap", settlesAt(30))
	runtime.KeepAlive(session)
	testenv.Await(t, "much room over a small one", settlesAt(400))
}
