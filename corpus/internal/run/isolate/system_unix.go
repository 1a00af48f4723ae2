//go:build unix && !linux

package isolate

import "syscall"

// apart keeps the terminal's Ctrl-C from a worker.
func apart() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
