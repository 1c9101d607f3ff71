package project

import (
	"encoding/json"
	"os"

	"flow/ledger"
)

// Diverged holds the tasks that had two lines at their last sync, each with that remote.
// Nothing but display rests on it.
type Diverged map[ledger.TaskID]string

// DivergedPath returns the file in which a sync leaves the Diverged tasks, as JSON.
func (p *Project) DivergedPath() string { return p.LocalPath("diverged.json") }

// Diverged returns the tasks that the last syncs left to a person. It is empty if that cannot be read.
func (p *Project) Diverged() Diverged {
	content, err := os.ReadFile(p.DivergedPath())
	if err != nil {
		return Diverged{}
	}
	var diverged Diverged
	if err := json.Unmarshal(content, &diverged); err != nil {
		return Diverged{}
	}
	return diverged
}
