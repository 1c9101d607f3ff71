package stack

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// engineSocket matches a container engine's socket, and the folders that hold it. A read-only mount of either still connects.
var engineSocket = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(docker|podman|containerd)[^/]*\.sock$|^(/var)?/run(/user/\d+)?(/podman)?/?$`)
})

// Unisolated names what every stack of this project will share.
func (m *Model) Unisolated() (warnings []string) {
	warn := func(format string, args ...any) { warnings = append(warnings, fmt.Sprintf(format, args...)) }
	for _, key := range sortedKeys(m.file.Volumes) {
		if volume := m.file.Volumes[key]; volume.isExternal() {
			warn("the volume %s is external, so all tasks share its data", volume.title(key))
		} else if hasKey(volume.Rest, "driver_opts", "device") && !hasValue(volume.Rest, "driver_opts", "tmpfs") {
			warn("the volume %s is kept on a device that its driver_opts name, which all tasks may share", key)
		}
	}
	for _, key := range sortedKeys(m.file.Networks) {
		if network := m.file.Networks[key]; network.isExternal() {
			warn("the network %s is external, so the tasks' services can reach each other on it", network.title(key))
		} else if hasKey(network.Rest, "ipam", "config") {
			warn("the network %s has a fixed subnet, which only one stack at a time can have", key)
		}
	}
	for _, name := range sortedKeys(m.file.Services) {
		s := m.file.Services[name]
		if s.NetworkMode == "host" {
			warn("the service %s uses host networking (network_mode: host), so its ports are not the task's own", name)
		}
		if s.isScaled() && len(s.Ports) > 0 {
			warn("the service %s has replicas, so the engine picks their ports and no variable names them", name)
		}
		if other := m.builderOfBase(s); other != "" {
			warn("the service %s builds FROM the tag of %s, and so from the machine's image and not the task's; use additional_contexts", name, other)
		}
		if _, linked := s.Rest["external_links"]; linked {
			warn("the service %s has external_links, which all tasks share", name)
		}
		for _, mounted := range s.Volumes {
			_, inside := m.inCheckout(mounted.hostPath)
			switch {
			case engineSocket().MatchString(mounted.hostPath):
				warn("the service %s mounts the engine's socket (%s), so it sees every task's containers; "+
					"have it keep to those whose label %s is ${COMPOSE_PROJECT_NAME}", name, mounted.hostPath, projectLabel)
			case mounted.hostPath != "" && !inside && !mounted.readOnly:
				warn("the service %s mounts %s, which is outside the worktree, so all tasks share it", name, mounted.hostPath)
			}
		}
		if s.Rest["use_api_socket"].Value == "true" {
			warn("the service %s has use_api_socket, so it sees every task's containers", name)
		}
	}
	return warnings
}

// builderOfBase returns the service whose tag a service's Dockerfile starts from, or "".
func (m *Model) builderOfBase(s *service) string {
	if s.Build == nil || len(s.Build.Rest["additional_contexts"].Content) > 0 {
		return ""
	}
	dockerfile := cmp.Or(s.Build.Rest["dockerfile"].Value, "Dockerfile")
	if !filepath.IsAbs(dockerfile) {
		dockerfile = filepath.Join(s.Build.Rest["context"].Value, dockerfile)
	}
	content, _ := os.ReadFile(dockerfile) // the build reports one that is missing
	for line := range strings.Lines(string(content)) {
		words := strings.Fields(strings.ReplaceAll(line, ":latest", ""))
		for name, other := range m.file.Services {
			if len(words) > 1 && strings.EqualFold(words[0], "FROM") && other.Build != nil && slices.Contains(words[1:min(3, len(words))], strings.TrimSuffix(other.Image, ":latest")) {
				return name
			}
		}
	}
	return ""
}

func (r *resource) title(key string) string {
	if r.Name == "" || r.Name == key {
		return key
	}
	return key + " (" + r.Name + ")"
}

func hasKey(in rest, section, key string) bool { return holds(in, section, key, 0) }

func hasValue(in rest, section, value string) bool { return holds(in, section, value, 1) }

func holds(in rest, section, word string, first int) bool {
	for content, i := in[section].Content, first; i < len(content); i += 2 {
		if content[i].Value == word {
			return true
		}
	}
	return false
}
