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

// StalePort is a setting that names a host port which the task's stack is not on. It holds no value, which may be a secret.
type StalePort struct {
	Where, Setting string // a file and its variable, or a service and its variable or key
	Port           string // as in the Compose file
	Name           string // of the port that stands in for it
}

// hostAddress matches an address on the machine itself, and captures its port.
const hostAddress = `(?i)(?:localhost|127\.0\.0\.1|\[::1\]|host\.docker\.internal|172\.17\.0\.1):(\d+)`

// StaleInEnvFiles returns the settings of the checkout's .env files that send tests on the host to a remapped port.
func (m *Model) StaleInEnvFiles(ports Ports) (stale []StalePort) {
	address := regexp.MustCompile(hostAddress + `|(?:0\.0\.0\.0:|\bport=)(\d+)`)
	remapped := m.remapped(ports)
	for _, file := range m.envFiles() {
		for _, assignment := range envfile.Read(filepath.Join(m.source.Dir, file)) {
			variable, value, _ := strings.Cut(assignment, "=")
			named := portsIn(value, address)
			if strings.Contains(strings.ToUpper(variable), "PORT") {
				named = append(named, value)
			}
			if port := firstRemapped(named, remapped); port != "" {
				stale = append(stale, StalePort{Where: file, Setting: variable, Port: port, Name: remapped[port]})
			}
		}
	}
	return stale
}

// StaleInServices returns the settings of services that send a browser, or the service itself, to a remapped port.
// They are not rewritten, since inside a container localhost may also mean that container.
func (m *Model) StaleInServices(ports Ports) (stale []StalePort) {
	address := regexp.MustCompile(hostAddress)
	remapped := m.remapped(ports)
	for _, name := range sortedKeys(m.file.Services) {
		settings := m.file.Services[name].settings()
		for _, setting := range sortedKeys(settings) {
			if port := firstRemapped(portsIn(settings[setting], address), remapped); port != "" {
				stale = append(stale, StalePort{Where: name, Setting: setting, Port: port, Name: remapped[port]})
			}
		}
	}
	return stale
}

// settings returns the texts that a service is built and started with: its variables, build arguments and command.
func (s *service) settings() map[string]string {
	settings := map[string]string{}
	variables := s.Rest["environment"].Content
	if s.Build != nil {
		variables = slices.Concat(variables, s.Build.Rest["args"].Content)
	}
	for pair := range slices.Chunk(variables, 2) { // Compose resolves both to mappings
		settings[pair[0].Value] += pair[len(pair)-1].Value + " "
	}
	for _, key := range []string{"command", "entrypoint"} {
		settings[key] += s.Rest[key].Value
		for _, word := range s.Rest[key].Content {
			settings[key] += word.Value + " "
		}
	}
	return settings
}

func portsIn(value string, address *regexp.Regexp) (ports []string) {
	for _, match := range address.FindAllStringSubmatch(value, -1) {
		ports = append(ports, strings.Join(match[1:], ""))
	}
	return ports
}

func firstRemapped(ports []string, remapped map[string]string) string {
	for _, port := range ports {
		if remapped[port] != "" {
			return port
		}
	}
	return ""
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
