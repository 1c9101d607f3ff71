package guard

import (
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/host"
)

func TestEveryHostsFilesAreGuarded(t *testing.T) {
	s := newSite(t)
	for _, file := range host.HookFiles() {
		s.expect("settings", attempt{dir: s.b, file: filepath.Join(s.b, file)})
		s.expect("settings", attempt{dir: s.b, file: filepath.Join(s.home, file)})
	}
	for _, glob := range host.CredentialFiles() {
		s.expect("secrets", attempt{dir: s.b, command: "cat " + strings.Replace(glob, "**", s.home, 1)})
	}
}
