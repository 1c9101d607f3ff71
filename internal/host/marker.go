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

// otherMarkers are those of clients of which flow knows nothing else.
var otherMarkers = []Marker{{"OPENCODE", "opencode"}, {"CLINE_ACTIVE", "cline"}, {"QWEN_CODE", "qwen"}}

// SharedMarker is the one that many clients set, and so it names none.
var SharedMarker = Marker{"AI_AGENT", "agent"}

// knownMarkers lists the markers that name a client, the surest first.
// At a terminal it leaves out those that editors also set for a person.
func knownMarkers(atTerminal bool) []Marker {
	var sure, editors []Marker
	for _, h := range all {
		for _, variable := range h.markers {
			sure = append(sure, Marker{variable, h.Name})
		}
		for _, variable := range h.editorMarkers {
			editors = append(editors, Marker{variable, h.Name})
		}
	}
	if atTerminal {
		editors = nil
	}
	return slices.Concat(sure, otherMarkers, editors)
}

// MarkersIn returns the markers that are set in env, the surest first. SharedMarker counts only if there is no other.
func MarkersIn(env proc.Env, atTerminal bool) []Marker {
	present := slices.DeleteFunc(knownMarkers(atTerminal), func(marker Marker) bool { return env.Get(marker.Variable) == "" })
	if len(present) == 0 && env.Get(SharedMarker.Variable) != "" {
		return []Marker{SharedMarker}
	}
	return present
}

// IsMarker reports whether a variable is any client's marker.
func IsMarker(variable string) bool {
	isIt := func(marker Marker) bool { return marker.Variable == variable }
	return isIt(SharedMarker) || slices.ContainsFunc(knownMarkers(false), isIt)
}
