package proc

import "os/exec"

// watchdog does nothing on Windows, which has no signal for a whole group.
type watchdog struct{}

func startWatchdog(*exec.Cmd) (*watchdog, error) { return &watchdog{}, nil }

func (*watchdog) end(bool) {}
