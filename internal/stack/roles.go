package stack

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
)

// role is what a service has been seen to be. A Compose file does not say whether a service is meant to end.
type role string

const (
	job    role = "job"    // it ended with 0, so it is waited for
	server role = "server" // it kept running, so it is not waited for, and may not end if it publishes a port
)

// roles holds the role of each service that has shown one.
type roles map[string]role

// jobName matches the names that people give to a service which does one thing and ends.
var jobName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)migrat|(^|[^a-z])(seed|seeder|init|setup|bootstrap|provision|fixtures?)($|[^a-z])`)
})

// mayEnd reports whether nothing in the file says that the container is meant to keep running.
func (c Container) mayEnd() bool {
	return len(c.Ports) == 0 && c.restartPolicy != "always" && c.restartPolicy != "unless-stopped" && c.Health != "healthy"
}

// looksLikeJob reports whether the file hints that a service is meant to end.
func (m *Model) looksLikeJob(name string) bool {
	s, declared := m.file.Services[name]
	return declared && (s.Rest["restart"].Value == "no" || jobName().MatchString(name))
}

// learnJobs notes the services that have ended with 0, unless they are known to serve a port.
// A stack in which nothing runs shows no job: it may have been stopped from outside.
func (r roles) learnJobs(containers []Container) {
	if !slices.ContainsFunc(containers, Container.isRunning) {
		return
	}
	for _, c := range containers {
		if c.hasFinished() && (len(c.Ports) == 0 || r[c.Service] == "") {
			r[c.Service] = job
		}
	}
}

// learnServers notes the services that still serve a port since an earlier start.
func (r roles) learnServers(containers []Container) {
	for _, c := range containers {
		if c.isRunning() && len(c.Ports) > 0 && r[c.Service] == "" {
			r[c.Service] = server
		}
	}
}

func (s *Stack) rolesFile(project string) string { return filepath.Join(s.Root, project, "roles.json") }

// readRoles returns what a project's services have been seen to be.
func (s *Stack) readRoles(project string) (roles, error) {
	known := roles{}
	content, err := os.ReadFile(s.rolesFile(project))
	if errors.Is(err, fs.ErrNotExist) {
		return known, nil
	}
	if err == nil {
		err = json.Unmarshal(content, &known)
	}
	if err != nil {
		return nil, fmt.Errorf("read the roles of the stack's services: %w", err)
	}
	return known, nil
}

// writeRoles keeps the roles until the stack is removed. The rename leaves no half-written file after a kill.
func (s *Stack) writeRoles(known roles) error {
	path := s.rolesFile(s.Project)
	content, err := json.Marshal(known)
	if err == nil {
		err = os.WriteFile(path+".new", content, 0o600)
	}
	if err == nil {
		err = os.Rename(path+".new", path)
	}
	if err != nil {
		return fmt.Errorf("keep the roles of the stack's services: %w", err)
	}
	return nil
}
