//go:build unix && !linux

package isolate

import "syscall"

// processAttributes keeps the terminal's Ctrl-C from a worker.
func processAttributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
