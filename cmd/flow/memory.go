package main

import (
	"runtime"
	"runtime/debug"
)

// postponeCollection lets the heap grow to 32 MB, not 4, before garbage is first collected. Most commands end sooner.
// From then on the usual pace holds, so a large input takes no more memory.
func postponeCollection() {
	usual := debug.SetGCPercent(800)
	runtime.AddCleanup(new([32]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
