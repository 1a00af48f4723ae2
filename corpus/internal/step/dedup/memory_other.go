//go:build !unix

package dedup

// Without mmap the index lives on the heap.

func allocate(size int) []byte { return make([]byte, size) }

func free([]byte) {}
