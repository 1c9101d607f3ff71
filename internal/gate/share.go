package gate

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// sharedRun is the one run of a command that several steps of a battery have.
type sharedRun struct {
	ending *ending // nil until it has run to its end
	name   string  // of the step that ran it
	output []byte  // as much of it as a log keeps
}

// shareRuns links each of a contract's checks to the first step that has the same command in the same folder,
// under the same overlay.
func shareRuns(steps []Step) []Step {
	steps = slices.Clone(steps)
	first := map[[3]string]*Step{}
	for i := range steps {
		step := &steps[i]
		if step.Judge != nil || step.Skip != "" || step.SideEffects || step.Poll > 0 || step.Seeds > 0 {
			continue
		}
		key := [3]string{path.Clean(step.Dir), strings.TrimSpace(step.Command), step.Overlay.Name}
		earlier := first[key]
		switch {
		case earlier == nil:
			first[key] = step
		case step.isContracted() && step.NeedsStack == earlier.NeedsStack:
			if earlier.shared == nil {
				earlier.shared = &sharedRun{}
			}
			step.shared = earlier.shared
		}
	}
	return steps
}

// repeat gives the trial the ending and the output of the run that it shares.
func (t trial) repeat(shared *sharedRun) (end ending, err error) {
	fmt.Fprintf(t.log, "flow: the same command has just run as %s, with this output\n", shared.name)
	end = *shared.ending
	end.output.start, err = t.logSize()
	if err != nil {
		return end, err
	}
	end.output.size = int64(len(shared.output))
	if _, err := t.log.Write(shared.output); err != nil {
		return end, fmt.Errorf("copy the output of %s: %w", shared.name, err)
	}
	return end, nil
}
