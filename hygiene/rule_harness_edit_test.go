package hygiene

import (
	"testing"

	"flow/internal/host"
)

func TestEditingAnyHostsSettingsFails(t *testing.T) {
	paths := host.HookFiles()
	for _, dir := range host.SettingsDirs() {
		paths = append(paths, dir+"/settings.json", "web/"+dir+"/rules/style.md")
	}
	for _, path := range paths {
		report := Check(Diff{Files: []File{{After: regular(path, "{}\n")}}}, Options{Task: &Task{ID: "UP-1"}})
		if report.Passed() || len(report.Findings) != 1 || report.Findings[0].Rule != "harness-edit" {
			t.Errorf("%s: %+v", path, report)
		}
	}
}
