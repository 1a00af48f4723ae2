package isolate

import "syscall"

// processAttributes keeps the console's Ctrl-C from a worker.
func processAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
