package simulation

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"flow/ledger"
)

var taskIDs = []ledger.TaskID{"T-1", "T-2", "T-3"}

const (
	owner = "human:owner"
	agent = "claude:dev"
)

var actors = []weighted[string]{{8, owner}, {3, agent}, {1, "human:colleague"}, {1, "cursor:dev"}, {1, "script:ci"}, {1, "ollama:local"}}

// plan is all that a seed decides.
type plan struct {
	long        bool
	ending      bool
	concurrency int
	maxAttempts int
	steps       []step
}

type step struct {
	task   ledger.TaskID
	actor  string
	action action
	fault  fault
	twice  bool // the command is given again, as by a caller who missed the answer
}

func (s step) String() string {
	return fmt.Sprintf("%s %s by %s (fault: %v, twice: %t)", s.action, s.task, s.actor, s.fault, s.twice)
}

// Most runs are short: they stay with the ledger, where a step costs least.
const longEvery = 5

// isEnding picks the seeds that are about how a task ends, and about sync.
func isEnding(seed int) bool { return seed%(2*longEvery) == 3 }

func planOf(seed int) plan {
	if isEnding(seed) {
		return rapid.Custom(endingPlan).Example(seed)
	}
	if seed%longEvery == 0 {
		return rapid.Custom(longPlan).Example(seed)
	}
	return rapid.Custom(shortPlan).Example(seed)
}

func shortPlan(t *rapid.T) plan {
	p := plan{concurrency: 1, maxAttempts: 1}
	tasks := taskIDs[:1+below(t, 2)]
	for _, task := range tasks {
		p.steps = append(p.steps, randomStep(t, []ledger.TaskID{task}, []weighted[action]{{1, ingest}}, 3))
	}
	for range 3 + below(t, 7) {
		p.steps = append(p.steps, randomStep(t, tasks, shortActions, 2))
	}
	return p
}

// longPlan gives each task a head start, so that the random steps meet the late states too.
func longPlan(t *rapid.T) plan {
	p := plan{long: true, concurrency: 1 + below(t, 2), maxAttempts: 1 + below(t, 2)}
	tasks := taskIDs[:pick(t, []weighted[int]{{2, 1}, {5, 2}, {1, 3}})]
	for _, task := range tasks {
		for range 4 + below(t, 5) {
			p.steps = append(p.steps, step{task: task, actor: owner, action: onward})
		}
	}
	for range 12 + below(t, 16) {
		p.steps = append(p.steps, randomStep(t, tasks, longActions, 4))
	}
	return p
}

// endingPlan takes one task, with files that git does not hold, to committed or close to it. Then it tries
// to end the task twice, mostly with a fault the first time, and syncs it with another clone in between.
func endingPlan(t *rapid.T) plan {
	p := plan{ending: true, concurrency: 1, maxAttempts: 2}
	tasks := taskIDs[:1]
	byOwner := func(actions ...action) {
		for _, a := range actions {
			p.steps = append(p.steps, step{task: tasks[0], actor: owner, action: a})
		}
	}
	byOwner(onward, onward, onward, onward, onward, stageWork)
	byOwner(slices.Repeat([]action{onward}, pick(t, []weighted[int]{{1, 0}, {1, 2}, {6, 3}}))...)
	byOwner(editIgnored, syncTasks)
	for _, faultEvery := range []int{1, 3} {
		for range below(t, 3) {
			p.steps = append(p.steps, randomStep(t, tasks, sideActions, 2))
		}
		end := randomStep(t, tasks, endActions, faultEvery)
		end.actor = owner
		if end.action == land && below(t, 2) == 0 {
			end.fault = fault{kind: failedFilter}
		}
		p.steps = append(p.steps, end)
	}
	return p
}

func randomStep(t *rapid.T, tasks []ledger.TaskID, actions []weighted[action], faultEvery int) step {
	s := step{task: tasks[below(t, len(tasks))], actor: pick(t, actors), action: pick(t, actions), twice: below(t, 6) == 0}
	if below(t, faultEvery) == 0 {
		s.fault = fault{kind: pick(t, faultKinds), after: below(t, 1+below(t, 32)), percent: below(t, 100)}
	}
	return s
}

// below draws evenly, which rapid's own integers by design do not.
func below(t *rapid.T, limit int) int {
	n := 0
	for range 12 {
		if n *= 2; rapid.Bool().Draw(t, "bit") {
			n++
		}
	}
	return n % limit
}

type weighted[T any] struct {
	weight int
	value  T
}

func pick[T any](t *rapid.T, choices []weighted[T]) T {
	var urn []T
	for _, choice := range choices {
		for range choice.weight {
			urn = append(urn, choice.value)
		}
	}
	return urn[below(t, len(urn))]
}
