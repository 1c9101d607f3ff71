package report

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"flow/ledger"
	sm "flow/statemachine"
)

// lately is how far back a component must have caught nothing to be named.
const lately = 30 * 24 * time.Hour

// Figures says how the work has gone over all tasks, and which parts of flow have earned their keep.
type Figures struct {
	Time      time.Time       `json:"ts"`
	Tasks     int             `json:"task_count"`
	Merged    int             `json:"merged"`
	Judged    int             `json:"judged"`     // tasks that have had a verdict
	FirstPass int             `json:"first_pass"` // those among them that never had a failure
	Attempts  int             `json:"failed_attempts"`
	CostUSD   float64         `json:"cost_usd"`
	States    []StateTime     `json:"time_per_state"`
	Caught    []Count         `json:"caught_by_gate"`
	Rules     []Count         `json:"caught_by_rule"`
	Guards    []Count         `json:"denied_by_guard"`
	Flaky     []Count         `json:"flaky"`
	Misses    []Miss          `json:"reviewer_misses"`
	PerTask   []TaskFigures   `json:"tasks"` // those that anyone has worked on, the costliest first
	Idle      []string        `json:"caught_nothing_lately"`
	LeftOut   []ledger.TaskID `json:"left_out,omitempty"` // for damage
}

// StateTime is how long tasks stay in a state.
type StateTime struct {
	State   sm.State `json:"state"`
	Tasks   int      `json:"tasks"`
	Seconds float64  `json:"median_seconds"`
}

// Count is how often something named has happened.
type Count struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Miss is a bug that a review passed.
type Miss struct {
	Task ledger.TaskID `json:"task"`
	Bug  string        `json:"bug"`
}

// TaskFigures is what one task took.
type TaskFigures struct {
	ID       ledger.TaskID `json:"id"`
	Title    string        `json:"title"`
	State    string        `json:"state"`
	Attempts int           `json:"failed_attempts"`
	Tokens   int64         `json:"tokens"`
	CostUSD  float64       `json:"cost_usd"`

	isClosed bool
}

// The components that are no gate.
const (
	contractChecks = "the contract's checks"
	reviews        = "the review"
	rulePrefix     = "hygiene: "
)

// Tally adds up tasks one at a time, so that their logs need not all be in memory.
type Tally struct {
	figures                      Figures
	stays                        map[sm.State][]time.Duration
	caught, rules, guards, flaky map[string]int
	ranLately, caughtLately      map[string]bool
	runsTests                    map[string]bool
}

// NewTally returns an empty tally, which measures ages and open stays up to now.
func NewTally(now time.Time) *Tally {
	return &Tally{
		figures: Figures{Time: now.UTC(), Misses: []Miss{}, PerTask: []TaskFigures{}, States: []StateTime{}, Idle: []string{}},
		stays:   map[sm.State][]time.Duration{}, ranLately: map[string]bool{}, caughtLately: map[string]bool{},
		runsTests: map[string]bool{ledger.ProofCheck: true, ledger.BuiltInPrefix + ledger.ProofCheck: true},
		caught:    map[string]int{}, rules: map[string]int{}, guards: map[string]int{}, flaky: map[string]int{},
	}
}

// LeaveOut names a task that cannot be counted.
func (t *Tally) LeaveOut(id ledger.TaskID) { t.figures.LeftOut = append(t.figures.LeftOut, id) }

// Add counts one task.
func (t *Tally) Add(task *ledger.Record) {
	own := TaskFigures{ID: task.ID, Title: task.Title, State: task.Standing(), isClosed: task.State == sm.Closed}
	stays, judged, failed := map[sm.State]time.Duration{}, false, false
	for i, event := range task.Events {
		until := t.figures.Time
		if i+1 < len(task.Events) {
			until = task.Events[i+1].Time
		}
		stays[event.State] += max(0, until.Sub(event.Time))
		if run, ok := ledger.AgentOf(event.Detail); ok {
			own.Tokens += run.InputTokens + run.OutputTokens
			own.CostUSD += run.CostUSD
		}
		if _, isFailure := event.Detail.(ledger.Failure); isFailure {
			own.Attempts++
			failed = failed || !event.State.Before(sm.Developing)
		}
		judged = judged || failed || event.Name == sm.VerifyPassed
		t.count(event)
	}
	for state, stay := range stays {
		t.stays[state] = append(t.stays[state], stay)
	}
	f := &t.figures
	f.Tasks++
	f.Attempts += own.Attempts
	f.CostUSD += own.CostUSD
	f.Merged += one(task.Resolution == ledger.Merged)
	f.Judged += one(judged)
	f.FirstPass += one(judged && !failed)
	if judged || task.Developed || own.Tokens > 0 || own.CostUSD > 0 {
		f.PerTask = append(f.PerTask, own)
	}
}

func one(counts bool) int {
	if counts {
		return 1
	}
	return 0
}

// count adds what one event caught, denied or missed.
func (t *Tally) count(event ledger.Event) {
	ran := func(component string, objected bool) {
		if t.figures.Time.Sub(event.Time) <= lately {
			t.ranLately[component] = true
			t.caughtLately[component] = t.caughtLately[component] || objected
		}
	}
	note := func(counts map[string]int, component string, caught bool) {
		counts[component] += one(caught)
		ran(component, caught)
	}
	switch detail := event.Detail.(type) {
	case ledger.ReviewResult:
		note(t.caught, reviews, event.Name == sm.ReviewFailed)
	case ledger.ReviewMissed:
		t.figures.Misses = append(t.figures.Misses, Miss{Task: event.Task, Bug: cmp.Or(detail.Bug, event.Summary)})
	case ledger.Denied:
		t.guards[detail.Guard]++
	case ledger.StopRefused:
		t.guards["stop"]++
	}
	for _, check := range ledger.ChecksOf(event.Detail) {
		component := check.Name
		if check.Kind == ledger.RequirementCheck {
			component = contractChecks
		}
		if check.Kind != ledger.BaselineCheck && (check.Status == ledger.Passed || check.Status == ledger.Failed) {
			note(t.caught, component, check.Status == ledger.Failed)
			ran(component, len(check.Findings) > 0) // a warning is no failure, but is of use
		}
		if check.Tests != nil && check.Kind == ledger.GateCheck {
			t.runsTests[component] = true
		}
		t.flaky[check.Name] += one(check.Status == ledger.Flaky)
		for _, finding := range check.Findings {
			if finding.Rule == "flaky" {
				t.flaky[check.Name]++
			} else {
				note(t.rules, finding.Rule, !finding.Waived)
			}
		}
	}
}

// Figures returns the totals. Of the given gates and hygiene rules, which are those
// in force, it names as idle the ones that have run lately and caught nothing.
// It never names tests: those that keep passing are doing their job.
func (t *Tally) Figures(gates, rules []string) *Figures {
	f := t.figures
	for _, state := range sm.States() {
		if stays := slices.Sorted(slices.Values(t.stays[state])); len(stays) > 0 && state != sm.Closed {
			median := (stays[(len(stays)-1)/2] + stays[len(stays)/2]) / 2
			seconds := median.Round(time.Millisecond).Seconds()
			f.States = append(f.States, StateTime{State: state, Tasks: len(stays), Seconds: seconds})
		}
	}
	f.Caught, f.Rules, f.Guards, f.Flaky = ranked(t.caught), ranked(t.rules), ranked(t.guards), ranked(t.flaky)
	slices.SortStableFunc(f.PerTask, func(a, b TaskFigures) int {
		return cmp.Or(cmp.Compare(b.CostUSD, a.CostUSD), b.Attempts-a.Attempts)
	})
	for _, component := range slices.Concat(gates, []string{reviews}) {
		if t.ranLately[component] && !t.caughtLately[component] && !t.runsTests[component] {
			f.Idle = append(f.Idle, component)
		}
	}
	for _, rule := range rules {
		if t.ranLately[ledger.HygieneCheck] && !t.caughtLately[rule] {
			f.Idle = append(f.Idle, rulePrefix+rule)
		}
	}
	return &f
}

// ranked returns the counts above zero, the highest first.
func ranked(counts map[string]int) []Count {
	list := []Count{}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		if counts[name] > 0 {
			list = append(list, Count{Name: name, Count: counts[name]})
		}
	}
	slices.SortStableFunc(list, func(a, b Count) int { return b.Count - a.Count })
	return list
}
