//go:build !linux

package isolate

import (
	"os"
	"runtime/metrics"
	"time"
)

// capMemory watches the heap, since only Linux enforces a limit that suits Go.
func capMemory(limit int64) {
	go func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for range time.Tick(100 * time.Millisecond) {
			metrics.Read(heap)
			if heap[0].Value.Uint64() > uint64(limit) {
				os.Exit(1)
			}
		}
	}()
}

func growPipe(*os.File) {}
