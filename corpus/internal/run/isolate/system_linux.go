package isolate

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

// processAttributes keeps the terminal's Ctrl-C from a worker, and ends it with its parent.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// capMemory limits the data segment: a limit on address space would break Go's runtime.
func capMemory(limit int64) {
	if !raceDetector {
		_ = syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: uint64(limit), Max: uint64(limit)})
	}
}

func growPipe(pipe *os.File) {
	if raw, err := pipe.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) { _, _ = unix.FcntlInt(fd, unix.F_SETPIPE_SZ, pipeSize) })
	}
}
