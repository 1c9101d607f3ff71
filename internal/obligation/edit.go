package obligation

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"flow/hygiene"
	"flow/internal/config"
	"flow/internal/gate"
	"flow/ledger"
)

// CounterpartOf returns the glob that a changed file must match once file is edited,
// or "" if the obligation is not about file.
func CounterpartOf(configured config.Obligation, file string) string {
	if !(config.Globs{configured.AfterEdit}).Cover(file) {
		return ""
	}
	// A counterpart that matches after_edit itself, as a test beside its code does, obliges nothing more.
	anyCounterpart := strings.NewReplacer("{name}", "*", "{dir}", "**").Replace(configured.Change)
	if (config.Globs{anyCounterpart}).Cover(file) {
		return ""
	}
	root, _ := doublestar.SplitPattern(configured.AfterEdit)
	if strings.HasPrefix(file, configured.AfterEdit+"/") {
		root = configured.AfterEdit
	}
	name := strings.TrimSuffix(path.Base(file), path.Ext(file))
	dir := path.Dir(strings.TrimPrefix(file, root+"/"))
	return path.Clean(strings.NewReplacer("{name}", escapeGlob(name), "{dir}", escapeGlob(dir)).Replace(configured.Change))
}

// escapeGlob makes a name such as [id].tsx match only itself.
func escapeGlob(name string) string {
	return strings.NewReplacer("[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`, "*", `\*`, "?", `\?`).Replace(name)
}

// UnmatchedEdits returns a finding for each changed file whose counterpart has not changed.
func UnmatchedEdits(settings *config.Config, record *ledger.Record, changed []string) []ledger.Finding {
	var findings []ledger.Finding
	for _, configured := range settings.EditObligations() {
		for _, file := range changed {
			wanted := CounterpartOf(configured, file)
			if wanted == "" || slices.ContainsFunc(changed, config.Globs{wanted}.Cover) {
				continue
			}
			finding := gate.NewFinding(configured.Name, hygiene.Error, file, wanted+" must change too", wanted)
			finding.Waived = record.History.Waiver(finding.Fingerprint) != nil
			findings = append(findings, finding)
		}
	}
	return findings
}

// DescribeEdit puts a finding of UnmatchedEdits into words.
func DescribeEdit(finding ledger.Finding) string {
	return finding.Path + " changed, and " + finding.Message
}
