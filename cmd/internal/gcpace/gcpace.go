// Package gcpace gives the garbage collector room by the byte.
//
// Go lets a heap double between collections. A scan's heap is mostly text,
// which costs next to nothing to mark, so that is too much for a huge session
// and needlessly little for small ones.
package gcpace

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	roomBytes              = 12 << 20
	minPercent, maxPercent = 30, 400
)

// Start holds for the rest of the process. It leaves a GOGC of the user's alone.
var Start = sync.OnceFunc(func() {
	if os.Getenv("GOGC") == "" {
		pace(struct{}{})
	}
})

// pace runs again after each collection, which frees the object that it leaves.
func pace(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percentFor(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), pace, struct{}{}) // one without pointers could share its block with a living one
}

func percentFor(liveBytes uint64) int {
	return int(min(max(100*roomBytes/max(liveBytes, 1), minPercent), maxPercent))
}
