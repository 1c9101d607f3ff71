package ledger

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"flow/internal/problem"
)

func TestErrorsKnowTheirWayOut(t *testing.T) {
	for _, test := range []struct {
		err           error
		message, hint string
	}{
		{
			&DamageError{Task: task, File: "log", Line: 3, Cause: "100% broken"},
			"the log of UP-1 is damaged: log:3: 100% broken", "Other tasks are not affected. " + RepairHint,
		},
		{
			&VersionError{File: "log", Version: 2},
			"log has format version 2, and this flow knows 1", "Upgrade flow; the file was left as it is.",
		},
		{ErrBusy, "load: another flow process holds the lock", "Try again; the lock is free as soon as that process ends."},
	} {
		got := problem.Explain(fmt.Errorf("load: %w", test.err))
		if got.Kind != problem.CannotRun || got.Message != test.message || got.Hint != test.hint {
			t.Errorf("got %#v", got)
		}
	}
}

func TestDamageBeyondRepairHasItsOwnRemedy(t *testing.T) {
	for name, test := range map[string]struct{ file, old, new, remedy string }{
		"a newer log":        {eventsFile, `{"v":1`, `{"v":2`, "A newer flow"},
		"a newer index":      {indexFromTask, `{"version":1`, `{"version":2`, "A newer flow"},
		"an unknown actor":   {eventsFile, `"actor":"`, `"actor":"robot`, "declare its prefix under `actors` in .flow/config.yaml"},
		"words that mislead": {eventsFile, `"event":"ingested"`, `"event":"format version, unknown prefix"`, ""},
	} {
		f := setUp(t)
		f.git("update-ref", "-d", string(traceRef(task)))
		f.write(test.file, strings.Replace(f.read(test.file), test.old, test.new, 1))
		damage := f.audited().Damage
		if !slices.ContainsFunc(damage, func(found Remark) bool {
			return strings.Contains(found.Remedy, test.remedy) && (found.Remedy == "") == (test.remedy == "")
		}) {
			t.Errorf("%s: %#v", name, damage)
		}
	}
}
