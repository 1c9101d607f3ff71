package guard

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/config"
	"flow/internal/guard/shell"
	"flow/internal/obligation"
	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
)

func (s *scene) obligeAfterCommand(ctx context.Context) (notes []string) {
	// In a longer line, the failure may be that of a later command.
	if !s.settings.On("obligations") || s.Failed && !strings.ContainsAny(strings.ReplaceAll(s.Command, ">&", ""), "&;|\n") {
		return nil
	}
	for _, configured := range s.project.Config.Obligations {
		var obliged []ledger.TaskID
		for _, run := range s.runsOf(configured.AfterCommand).Runs {
			task := cmp.Or(s.project.LocationOf(run.Dir).Task, s.task)
			if task != nil && !slices.Contains(obliged, task.ID) && s.openObligation(ctx, task.ID, configured) {
				obliged = append(obliged, task.ID)
				notes = append(notes, fmt.Sprintf("flow: that opened the obligation %s. Before you call the work done, run: flow obligations %s", configured.Name, task.ID))
			}
		}
	}
	return notes
}

// openObligation records that an obligation is due, by way of flow run if need be, and reports whether it could.
func (s *scene) openObligation(ctx context.Context, id ledger.TaskID, due config.Obligation) bool {
	return obligation.Open(ctx, s.store, id, due) == nil || s.project.RecordByRelay(ctx, id, project.RelayedObligation, []byte(due.Name))
}

// runsOf keeps the event's runs of a program with these first words, such as git push, that are no rehearsal.
func (s *scene) runsOf(command string) (found shell.Actions) {
	words := strings.Fields(command)
	if len(words) == 0 {
		return found
	}
	for _, run := range s.actions().Runs {
		if run.Program == filepath.Base(words[0]) && startsWith(run.Args, words[1:]) && !shell.Parse(run.Args, "").Has("--help", "--dry-run") {
			found.Runs = append(found.Runs, run)
		}
	}
	return found
}

// startsWith looks past flags that come first, and their values, as in gh -R owner/name pr merge.
func startsWith(args, words []string) bool {
	if len(args) >= len(words) && slices.Equal(args[:len(words)], words) {
		return true
	}
	if len(args) < 2 || !strings.HasPrefix(args[0], "-") {
		return false
	}
	return startsWith(args[1:], words) || !strings.HasPrefix(args[1], "-") && startsWith(args[2:], words)
}

func (s *scene) counterparts(place project.Location) (notes []string) {
	if place.Task == nil {
		return nil
	}
	for _, configured := range s.project.Config.EditObligations() {
		if wanted := obligation.CounterpartOf(configured, place.Path); wanted != "" {
			notes = append(notes, fmt.Sprintf("flow: the obligation %s asks that %s changes too.", configured.Name, text.Line(wanted)))
		}
	}
	return notes
}
