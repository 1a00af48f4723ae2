package isolate

import "syscall"

// apart keeps the console's Ctrl-C from a worker.
func apart() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
