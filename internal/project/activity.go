package project

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"flow/internal/lock"
	"flow/ledger"
	sm "flow/statemachine"
)

// activityFolder has a file for each Activity, which counts only while the lock of the same name is held.
const activityFolder = "activity"

// The steps of an Activity that no agent takes. Halfway through one, a task only seems to wait for a person.
const (
	Freezing ledger.AgentStep = "freeze" // in flow do
	Landing  ledger.AgentStep = "land"
)

// Activity is what a flow process is doing for a task at this moment. Nothing but display rests on it.
type Activity struct {
	Task    ledger.TaskID    `json:"task"`
	Step    ledger.AgentStep `json:"step,omitempty"`  // empty for flow run itself, between its agents
	Actor   sm.Actor         `json:"actor,omitempty"` // the agent
	Started time.Time        `json:"started"`
	Log     string           `json:"log,omitempty"` // the full path of what the agent prints
}

// Announce shows an activity to other processes, until done is called or this process dies.
// If it cannot, it warns, and the work goes on unseen.
func (p *Project) Announce(ctx context.Context, activity Activity) (done func()) {
	done, err := p.announce(ctx, activity)
	if err == nil {
		return done
	}
	if ctx.Err() == nil {
		p.Warnf("the board will not show what is being done for %s: %v", activity.Task, err)
	}
	return func() {}
}

func (p *Project) announce(ctx context.Context, activity Activity) (done func(), err error) {
	content, err := json.Marshal(activity)
	if err != nil {
		return nil, fmt.Errorf("write the activity out: %w", err)
	}
	if err := os.MkdirAll(p.LocalPath(activityFolder), 0o777); err != nil {
		return nil, err
	}
	name := fmt.Sprintf("activity-%s-%s", activity.Step, activity.Task)
	release, err := lock.In(p.Main.CommonDir, time.Second).Acquire(ctx, lock.Name(name))
	if err != nil {
		return nil, err
	}
	path := p.LocalPath(activityFolder, name)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		release()
		return nil, err
	}
	return func() {
		_ = os.Remove(path) // without the lock it means nothing
		release()
	}, nil
}

// Activities returns what is being done for each task now. An agent outranks the run that started it.
func (p *Project) Activities() map[ledger.TaskID]Activity {
	activities := map[ledger.TaskID]Activity{}
	folder := p.LocalPath(activityFolder)
	entries, _ := os.ReadDir(folder) // it is missing until the first run
	for _, entry := range entries {
		if !lock.In(p.Main.CommonDir, 0).IsHeld(lock.Name(entry.Name())) {
			continue
		}
		content, _ := os.ReadFile(filepath.Join(folder, entry.Name())) // it may have just ended
		var activity Activity
		if json.Unmarshal(content, &activity) == nil && activities[activity.Task].Step == "" {
			activities[activity.Task] = activity
		}
	}
	return activities
}
