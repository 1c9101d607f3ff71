package config

import (
	"fmt"
	"strings"
	"testing"

	"flow/internal/host"
)

func TestThePresetsAreTheHosts(t *testing.T) {
	withPreset := func(name host.Name) string { return fmt.Sprintf("%sagents: {developer: {preset: %s}}\n", header, name) }
	for _, name := range host.Names() {
		expect(t, mustParse(t, withPreset(name)).Agents.Developer.Preset, string(name))
	}
	if _, err := Parse([]byte(withPreset("unheard-of"))); !strings.Contains(fmt.Sprint(err), "unheard-of") {
		t.Errorf("an unknown preset gives %v", err)
	}
}
