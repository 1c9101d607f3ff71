//go:build unix

package proc

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const ownerVariable = "PROC_TEST_OWNER"

// escapes returns commands that leave the group and the session, where the watchdog can follow them.
func escapes() string {
	if runtime.GOOS != "linux" {
		return ""
	}
	return `(timeout 90 sleep 90 &); setsid sleep 90 & `
}

// The test runs itself as the owner of a group, every member of which holds
// a pipe. The pipe's end shows that all of them have died.
func TestTetheredGroupDiesWithItsOwner(t *testing.T) {
	if os.Getenv(ownerVariable) != "" {
		_, err := Run(t.Context(), Command{
			Args: Shell(`trap '' TERM HUP; sleep 600 & ` + escapes() + `echo $$; wait`),
			Env:  os.Environ(), Stdout: os.Stdout, Tethered: true,
		})
		t.Fatalf("the group ended first: %v", err)
	}
	owner := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	owner.Env = append(os.Environ(), ownerVariable+"=1")
	isolate(owner)
	pipe, err := owner.StdoutPipe()
	if err == nil {
		err = owner.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = owner.Wait() }()
	line, _ := bufio.NewReader(pipe).ReadString('\n')
	if err := syscall.Kill(-owner.Process.Pid, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	group, err := strconv.Atoi(strings.TrimSpace(line))
	if err != nil {
		t.Fatal(err)
	}

	giveUp := time.AfterFunc(time.Minute, func() { _ = syscall.Kill(-group, syscall.SIGKILL) })
	_, _ = io.Copy(io.Discard, pipe)
	if !giveUp.Stop() {
		t.Error("the group outlived its owner")
	}
}

func TestTetheredCommandLeavesNoWatchdog(t *testing.T) {
	if code, err := Run(t.Context(), Command{Args: Shell("exit 3"), Tethered: true}); code != 3 || err != nil {
		t.Errorf("got %d, %v; want 3", code, err)
	}
	if _, err := Run(t.Context(), Command{Args: []string{"no-such-program"}, Tethered: true}); err == nil {
		t.Error("a missing program ran")
	}
	if _, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil); err != syscall.ECHILD {
		t.Errorf("a child is left: %v", err)
	}
}
