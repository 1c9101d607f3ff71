//go:build unix

package proc

import (
	"fmt"
	"os"
	"os/exec"
)

// watchdog is a shell that reads a child's process id from a pipe. When the pipe closes, it kills
// the child and all that the child has started. The kernel closes it however this process dies.
type watchdog struct {
	shell *exec.Cmd
	pipe  *os.File
}

// watchdogScript kills the child's group. Where there is a /proc, it also kills the rest of the child's session
// and all their descendants, since programs such as timeout leave the group. It stops each as it finds it, so
// that none starts another meanwhile. The fields of a stat file after the name are state, parent, group and session.
const watchdogScript = `read -r leader || exit
read -r _
found=" " more=yes
while [ "$more" ]; do
	more=
	for stat in /proc/[0-9]*/stat; do
		read -r line <"$stat" || continue
		pid=${line%% *}
		set -- ${line##*) }
		case "$found" in
		*" $pid "*) continue ;;
		*" $2 "* | *" $4 "*) ;;
		*) [ "$4" = "$leader" ] || continue ;;
		esac
		kill -s STOP "$pid"
		found="$found$pid " more=yes
	done
done
kill -s KILL -- "-$leader" $found`

// announceScript tells the watchdog its process id, and then becomes the program.
// If this process told it, a kill just after the start would leave the child unguarded.
const announceScript = `echo $$ >&3; exec "$@" 3>&-`

// startWatchdog starts a watchdog for a child that has not started yet.
func startWatchdog(child *exec.Cmd) (*watchdog, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, fmt.Errorf("make a pipe for a watchdog: %w", err)
	}
	defer func() { _ = reader.Close() }() // the shell has its own
	args := Shell(watchdogScript)
	shell := exec.Command(args[0], args[1:]...)
	shell.Dir, shell.Env, shell.Stdin = "/", []string{}, reader
	isolate(shell) // it has to outlive a signal to this process's whole group
	if err := shell.Start(); err != nil {
		_ = writer.Close()
		return nil, fmt.Errorf("start a watchdog: %w", err)
	}
	child.Args = append(append(Shell(announceScript), "sh"), child.Args...)
	child.Path = child.Args[0]
	child.ExtraFiles = []*os.File{writer}
	return &watchdog{shell: shell, pipe: writer}, nil
}

// end waits for the watchdog to go. It kills what is left of a child that was cut short,
// and spares the daemons of one that ended by itself.
func (w *watchdog) end(cutShort bool) {
	if !cutShort {
		_ = w.shell.Process.Kill()
	}
	_ = w.pipe.Close()
	_ = w.shell.Wait()
}
