package ports

import (
	"fmt"
	"net"
	"regexp"
	"testing"
)

func TestPortsAreSpreadOverTheRange(t *testing.T) {
	seen := map[int]bool{}
	for i := range 100 {
		for _, repository := range []string{"/a", "/b"} {
			for _, name := range []string{"web", "db"} {
				port := Identity{Repository: repository, Task: fmt.Sprint("T-", i)}.PreferredPort(name)
				if port < 20000 || port > 32767 {
					t.Fatalf("port %d", port)
				}
				seen[port] = true
			}
		}
	}
	if len(seen) < 380 {
		t.Errorf("400 names have only %d ports", len(seen))
	}
}

func TestFreePortStepsPastTasksAndProcesses(t *testing.T) {
	identity := Identity{Repository: t.TempDir(), Task: "A"}
	reserved := map[int]bool{identity.PreferredPort("web"): true}
	second, err := identity.FreePort("web", reserved)
	if err != nil || reserved[second] {
		t.Fatalf("got %d, %v, with %v reserved", second, err, reserved)
	}
	listener, err := net.Listen("tcp", fmt.Sprint("127.0.0.1:", second))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = listener.Close() }()
	if third, err := identity.FreePort("web", reserved); err != nil || third == second || reserved[third] {
		t.Errorf("got %d, %v, with %d in use", third, err, second)
	}

	for port := firstPort; port <= lastPort; port++ {
		reserved[port] = true
	}
	if port, err := identity.FreePort("web", reserved); err == nil {
		t.Errorf("got %d from a full range", port)
	}
}

func TestComposeProjectsAreValidAndDistinct(t *testing.T) {
	valid, seen := regexp.MustCompile(`^[a-z0-9][a-z0-9_-]*$`), map[string]bool{}
	for _, identity := range []Identity{{"/a", "UP-412"}, {"/b", "UP-412"}, {"/a", "UP.412"}, {"/a", "UP_412"}, {"/a", "UP-412-"}} {
		name := identity.ComposeProject()
		if !valid.MatchString(name) || seen[name] {
			t.Errorf("%v has the project %q", identity, name)
		}
		seen[name] = true
	}
}
