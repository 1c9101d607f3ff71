//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
	"time"
)

// Shell returns the arguments that run a command line in the system shell.
func Shell(line string) []string { return []string{"/bin/sh", "-c", line} }

// isolate gives the child a session as well as a group. Without a controlling
// terminal, a prompt for a password fails at once instead of stopping the child.
func isolate(child *exec.Cmd) { child.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func terminate(process *os.Process, group bool) error {
	if group {
		return syscall.Kill(-process.Pid, syscall.SIGTERM)
	}
	return process.Signal(syscall.SIGTERM)
}

// sweep kills what is left of a group whose leader has gone. Members that were
// asked to stop get the grace period first.
func sweep(leader *os.Process, asked bool) {
	if asked {
		awaitGroup(leader)
	}
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // fails when nothing is left
}

// interrupt sends a group SIGINT, and gives it the grace period to end.
func interrupt(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGINT) // fails when nothing is left
	awaitGroup(leader)
}

// awaitGroup waits until a group has no member, for at most the grace period.
func awaitGroup(leader *os.Process) {
	deadline := time.Now().Add(grace)
	for syscall.Kill(-leader.Pid, 0) == nil && time.Now().Before(deadline) {
		time.Sleep(10 * time.Millisecond)
	}
}

func exitCode(state *os.ProcessState) int {
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

func sameName(a, b string) bool { return a == b }
