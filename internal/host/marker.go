package host

import (
	"slices"

	"flow/internal/proc"
)

// Marker is an environment variable that shows a shell to be an agent's.
type Marker struct {
	Variable string
	Host     Name
}

// MarkersIn returns the markers that are set in env, the surest first.
// At a terminal it leaves out those that editors also set for a person.
func MarkersIn(env proc.Env, atTerminal bool) []Marker {
	var present []Marker
	add := func(name Name, variables []string) {
		for _, variable := range variables {
			if env.Get(variable) != "" {
				present = append(present, Marker{Variable: variable, Host: name})
			}
		}
	}
	for _, h := range all {
		add(h.Name, h.markers)
	}
	if atTerminal {
		return present
	}
	for _, h := range all {
		add(h.Name, h.editorMarkers)
	}
	return present
}

// IsMarker reports whether a variable is any host's marker.
func IsMarker(variable string) bool {
	return slices.ContainsFunc(all, func(h *Host) bool {
		return slices.Contains(h.markers, variable) || slices.Contains(h.editorMarkers, variable)
	})
}
