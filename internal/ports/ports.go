// Package ports gives a task the things that no two tasks on a machine may share: TCP ports, and the name of a
// Compose project. Both are hashed from the task, so that it gets the same ones each time.
package ports

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strings"
	"syscall"
)

// The range lies below the ports that Linux, macOS and Windows hand to outgoing connections.
const (
	firstPort = 20000
	lastPort  = 32767
)

// Identity is what a task's ports and Compose project are hashed from.
type Identity struct {
	Repository string // the path of the main checkout
	Task       string
}

func (i Identity) hash(purpose string) [sha256.Size]byte {
	return sha256.Sum256([]byte(i.Repository + "\x00" + i.Task + "\x00" + purpose))
}

// PreferredPort returns the port that a name gets unless something holds it.
func (i Identity) PreferredPort(name string) int {
	sum := i.hash("port " + name)
	return firstPort + int(binary.BigEndian.Uint32(sum[:])%(lastPort-firstPort+1))
}

// FreePort returns the preferred port, or the first one after it that is
// neither reserved nor in use on this machine.
func (i Identity) FreePort(name string, reserved map[int]bool) (int, error) {
	const span = lastPort - firstPort + 1
	preferred := i.PreferredPort(name)
	for step := range span {
		if port := firstPort + (preferred-firstPort+step)%span; !reserved[port] && !InUse(port) {
			return port, nil
		}
	}
	return 0, fmt.Errorf("no port is free between %d and %d", firstPort, lastPort)
}

// Assign adds a free port to ports for each of the names that lacks one, and reserves it.
func (i Identity) Assign(ports map[string]int, names []string, reserved map[int]bool) error {
	for _, name := range names {
		if ports[name] != 0 {
			continue
		}
		port, err := i.FreePort(name, reserved)
		if err != nil {
			return err
		}
		ports[name] = port
		reserved[port] = true
	}
	return nil
}

// InUse reports whether a process holds a port. It tries loopback as well as all addresses,
// since BSD lets the two be bound side by side.
func InUse(port int) bool {
	for _, host := range []string{"127.0.0.1", ""} {
		listener, err := net.Listen("tcp", fmt.Sprintf("%s:%d", host, port))
		if err == nil {
			_ = listener.Close()
		} else if !errors.Is(err, syscall.EPERM) { // a sandbox that forbids listening says nothing of the port
			return true
		}
	}
	return false
}

// ComposeProject returns a valid Compose project name that no other task or clone has.
func (i Identity) ComposeProject() string {
	sum := i.hash("project")
	words := strings.FieldsFunc(strings.ToLower(i.Task), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	return fmt.Sprintf("flow-%s-%x", strings.Join(words, "-"), sum[:4])
}
