package stack

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"flow/internal/envfile"
)

// StalePort is a setting that sends tests on the host to a port that the task's stack is not on.
type StalePort struct {
	File, Variable string
	Port           string // as in the Compose file
	Name           string // of the port that stands in for it
}

// StalePorts reads the checkout's .env files. It never returns a value, which may be a secret.
func (m *Model) StalePorts(ports Ports) (stale []StalePort) {
	local := regexp.MustCompile(`(?i)(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]|host\.docker\.internal):(\d+)|\bport=(\d+)`)
	remapped := m.remapped(ports)
	for _, file := range m.envFiles() {
		for _, assignment := range envfile.Read(filepath.Join(m.source.Dir, file)) {
			variable, value, _ := strings.Cut(assignment, "=")
			var named []string
			if strings.Contains(strings.ToUpper(variable), "PORT") {
				named = append(named, value)
			}
			for _, match := range local.FindAllStringSubmatch(value, -1) {
				named = append(named, match[1]+match[2])
			}
			if at := slices.IndexFunc(named, func(port string) bool { return remapped[port] != "" }); at >= 0 {
				stale = append(stale, StalePort{File: file, Variable: variable, Port: named[at], Name: remapped[named[at]]})
			}
		}
	}
	return stale
}

// envFiles looks in the checkout's root and one folder down, and passes over templates.
func (m *Model) envFiles() []string {
	var files []string
	for _, pattern := range []string{".env", ".env.*", "*/.env", "*/.env.*"} {
		found, _ := fs.Glob(os.DirFS(m.source.Dir), pattern) // the patterns are well formed
		files = append(files, found...)
	}
	return slices.DeleteFunc(files, func(file string) bool {
		return slices.Contains([]string{".example", ".sample", ".template", ".dist"}, filepath.Ext(file))
	})
}
