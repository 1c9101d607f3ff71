package stack

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Compose puts these labels on all that it creates.
const (
	projectLabel = "com.docker.compose.project"
	serviceLabel = "com.docker.compose.service"
	oneOffLabel  = "com.docker.compose.oneoff"
)

// Container is one of a stack's containers, as the engine reports it.
type Container struct {
	Service  string `json:"service"`
	Name     string `json:"name"`
	State    string `json:"state"`
	Health   string `json:"health,omitempty"` // empty without a health check
	ExitCode int    `json:"exit_code"`
	Ports    []int  `json:"ports"` // on the host

	id            string
	tag, image    string // what it was started from, by name and by id
	oneOff        bool   // started by compose run
	restarts      int
	restartPolicy string
	lastProbe     string
	volumes       []string
}

// Standing is the container's state in a word or two.
func (c Container) Standing() string {
	if c.State == "exited" {
		return fmt.Sprintf("exited with code %d", c.ExitCode)
	}
	if c.State == "running" {
		return cmp.Or(c.Health, c.State)
	}
	return c.State
}

func (c Container) isRunning() bool { return c.State == "running" }

func (c Container) hasFinished() bool { return c.State == "exited" && c.ExitCode == 0 }

// hasFailedAlone reports whether a service without a port has ended with an error.
// The codes of SIGKILL and SIGTERM do not count, since a gate may stop a service on purpose.
func (c Container) hasFailedAlone() bool {
	const killed, terminated = 137, 143
	return c.State == "exited" && len(c.Ports) == 0 && !slices.Contains([]int{0, killed, terminated}, c.ExitCode)
}

func (c Container) isFaulty() bool {
	switch c.State {
	case "running":
		return c.Health == "unhealthy"
	case "restarting":
		return c.restarts >= maxRestarts
	case "exited":
		return c.ExitCode != 0
	}
	return c.State == "dead" || c.State == "paused"
}

func (c Container) isStarting() bool {
	return c.State == "created" || c.State == "restarting" || c.State == "running" && c.Health == "starting"
}

// IsUp reports whether a service is running, and none is faulty or still starting.
func IsUp(containers []Container) bool {
	return slices.ContainsFunc(containers, Container.isRunning) &&
		!slices.ContainsFunc(containers, func(c Container) bool { return c.isFaulty() || c.isStarting() })
}

// Containers lists the stack's services, running or not.
func (s *Stack) Containers(ctx context.Context) ([]Container, error) {
	all, err := s.inspect(ctx)
	return slices.DeleteFunc(all, func(c Container) bool { return c.oneOff }), err
}

type inspected struct {
	ID, Name, Image string
	RestartCount    int
	Config          struct {
		Image  string
		Labels map[string]string
	}
	HostConfig struct {
		PortBindings  map[string][]struct{ HostPort string }
		RestartPolicy struct{ Name string }
	}
	Mounts []struct{ Type, Name string }
	State  struct {
		Status   string
		ExitCode int
		Health   struct {
			Status string
			Log    []struct{ Output string }
		}
	}
}

func (s *Stack) inspect(ctx context.Context) ([]Container, error) {
	containers := []Container{}
	ids, err := s.list(ctx, "container", "ls", "--all")
	if err != nil || len(ids) == 0 {
		return containers, err
	}
	output, err := s.docker(ctx, append([]string{"container", "inspect"}, ids...)...)
	if err != nil {
		return nil, err
	}
	var reports []inspected
	if err := json.Unmarshal([]byte(output), &reports); err != nil {
		return nil, fmt.Errorf("read the output of docker inspect: %w", err)
	}
	for _, report := range reports {
		containers = append(containers, report.container())
	}
	slices.SortFunc(containers, func(a, b Container) int {
		return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.Name, b.Name))
	})
	return containers, nil
}

func (i inspected) container() Container {
	c := Container{
		Service: i.Config.Labels[serviceLabel], Name: strings.TrimPrefix(i.Name, "/"), Ports: []int{},
		State: i.State.Status, Health: i.State.Health.Status, ExitCode: i.State.ExitCode,
		id: i.ID, tag: i.Config.Image, image: i.Image, oneOff: strings.EqualFold(i.Config.Labels[oneOffLabel], "true"),
		restarts: i.RestartCount, restartPolicy: i.HostConfig.RestartPolicy.Name,
	}
	for _, probe := range i.State.Health.Log {
		c.lastProbe = probe.Output
	}
	for _, bindings := range i.HostConfig.PortBindings {
		for _, binding := range bindings {
			if port, err := strconv.Atoi(binding.HostPort); err == nil {
				c.Ports = append(c.Ports, port)
			}
		}
	}
	slices.Sort(c.Ports)
	for _, mounted := range i.Mounts {
		if mounted.Type == "volume" {
			c.volumes = append(c.volumes, mounted.Name)
		}
	}
	return c
}

// list returns the ids that a listing command gives for what belongs to this project.
func (s *Stack) list(ctx context.Context, command ...string) ([]string, error) {
	output, err := s.docker(ctx, append(command, "--quiet", "--filter", "label="+projectLabel+"="+s.Project)...)
	return strings.Fields(output), err
}
