package proc

import (
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// Shell returns the arguments that run a command line in the sh of Git for Windows.
func Shell(line string) []string { return []string{"sh", "-c", line} }

func isolate(child *exec.Cmd) {
	child.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func terminate(process *os.Process, group bool) error {
	if group {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(process.Pid)).Run()
	}
	return process.Kill()
}

// interrupt does nothing: Windows cannot send Ctrl-C to another group.
func interrupt(*os.Process) {}

// sweep has nothing to go by: Windows forgets a process tree with its root.
func sweep(*os.Process, bool) {}

func exitCode(state *os.ProcessState) int { return state.ExitCode() }

func sameName(a, b string) bool { return strings.EqualFold(a, b) }
