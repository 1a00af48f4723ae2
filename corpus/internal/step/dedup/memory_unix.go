//go:build unix

package dedup

import (
	"fmt"
	"syscall"
)

// Smaller blocks are not worth a system call.
const minMapped = 16 << 10

// allocate returns zeroed memory that the garbage collector does not count.
func allocate(size int) []byte {
	if size < minMapped {
		return make([]byte, size)
	}
	block, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE)
	if err != nil {
		panic(fmt.Sprintf("dedup: out of memory for the index: %v", err))
	}
	return block
}

// free gives back what allocate returned.
func free(block []byte) {
	if cap(block) >= minMapped {
		_ = syscall.Munmap(block[:cap(block)]) // It fails only for a block that was never mapped.
	}
}
