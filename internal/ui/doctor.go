package ui

import (
	"strings"

	"flow/internal/handler/setup"
	"flow/internal/text"
)

// Checkup prints what was repaired, then each check with its remedy.
func (s Screen) Checkup(checkup *setup.Checkup) {
	const healthWidth, areaWidth = len("fault"), len("worktrees")
	margin := strings.Repeat(" ", healthWidth+areaWidth+4)
	row := func(t tone, health, area, message, sequel string) {
		lines := strings.ReplaceAll(strings.TrimSpace(text.Block(message+"\n"+sequel)), "\n", "\n"+margin)
		s.line("%s  %s  %s", pad(s.paint(t, health), healthWidth), pad(area, areaWidth), lines)
	}
	for _, repair := range checkup.Repairs {
		if kept := repair.Kept; !repair.Failed { // a failure is among the checks
			if kept != "" {
				kept = "What was there is kept in " + kept
			}
			row(good, "fixed", "ledger", repair.String(), kept)
		}
	}
	tones := map[setup.Health]tone{setup.Healthy: good, setup.Notable: caution, setup.Faulty: bad}
	for _, check := range checkup.Checks {
		row(tones[check.Health], string(check.Health), check.Area, check.Message, check.Remedy)
	}
}
