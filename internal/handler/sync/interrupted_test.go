package sync

import (
	"testing"

	"flow/ledger"
)

func TestAnInterruptedSyncBlamesNoTask(t *testing.T) {
	troubled := ledger.Synced{Task: "A", Trouble: "run git: context canceled"}
	if told := (&Report{Tasks: []ledger.Synced{troubled}}).afterInterruption(); told != nil {
		t.Errorf("it tells of %+v", told.Tasks)
	}
	setAside := ledger.Synced{Task: "B", Trouble: troubled.Trouble, Copies: []ledger.KeptCopy{{File: "contract.json"}}}
	told := (&Report{Tasks: []ledger.Synced{troubled, setAside}}).afterInterruption()
	if told == nil || len(told.Tasks) != 1 || told.Tasks[0].Task != "B" || told.Tasks[0].Trouble != "" {
		t.Errorf("got %+v, want only the file that was set aside", told)
	}
}
