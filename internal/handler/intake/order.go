package intake

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"flow/internal/lock"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
)

// orderLock keeps two commands from closing a cycle between them.
const orderLock lock.Name = "order"

// OrderChange is what a user says of a task's place in the queue. What is left empty stays as it is.
type OrderChange struct {
	Priority        string
	After, NotAfter []string
}

func (c OrderChange) isEmpty() bool {
	return c.Priority == "" && len(c.After) == 0 && len(c.NotAfter) == 0
}

var priorityWords = map[string]ledger.Priority{
	"urgent": 0, "highest": 0, "blocker": 0, "critical": 0,
	"high": 1, "major": 1,
	"medium": 2, "normal": 2,
	"low": 3, "minor": 3,
	"lowest": 4, "trivial": 4,
}

// parsePriority reads a word such as high, a number, or one such as P1. It returns nil for anything else.
func parsePriority(word string) *ledger.Priority {
	word = strings.ToLower(strings.TrimSpace(word))
	if priority, known := priorityWords[word]; known {
		return &priority
	}
	if number, err := strconv.ParseUint(strings.TrimPrefix(word, "p"), 10, 16); err == nil {
		return new(ledger.Priority(number))
	}
	return nil
}

// applyTo returns a task's order with the change made, or nil if the change is empty. It refuses to make a cycle.
func (c OrderChange) applyTo(p *project.Project, id ledger.TaskID, order ledger.Order) (*ledger.Order, error) {
	if c.isEmpty() {
		return nil, nil
	}
	if c.Priority != "" {
		order.Priority = parsePriority(c.Priority)
		if order.Priority == nil {
			return nil, problem.BadInput.Errorf("--priority %q is not known", c.Priority).
				WithHint("Give a number, 0 being the soonest and 2 the default, or urgent, high, medium or low.")
		}
	}
	order.After = slices.DeleteFunc(slices.Clone(order.After), func(other ledger.TaskID) bool {
		return slices.Contains(c.NotAfter, string(other))
	})
	for _, given := range c.After {
		other, err := ledger.ParseTaskID(strings.TrimSpace(given))
		if err != nil {
			return nil, problem.BadInput.Errorf("--after: %w", err)
		}
		cycle, err := waitingChain(awaitedIn(p), other, id, map[ledger.TaskID]bool{})
		if err != nil {
			return nil, err
		}
		if cycle != nil {
			links := string(id) + " after " + strings.Join(cycle, " after ")
			return nil, problem.Refused.Errorf("%s cannot wait for %s, since that makes a cycle: %s", id, other, links).
				WithHint("Drop a link with: flow triage ID --not-after OTHER")
		}
		if !slices.Contains(order.After, other) {
			order.After = append(order.After, other)
		}
	}
	return &order, nil
}

// awaitedOf returns the tasks that a task waits for.
type awaitedOf func(ledger.TaskID) ([]ledger.TaskID, error)

func awaitedIn(p *project.Project) awaitedOf {
	return func(id ledger.TaskID) ([]ledger.TaskID, error) {
		record, err := p.Load(id)
		if err != nil {
			return nil, err
		}
		return record.After, nil
	}
}

// waitingChain returns the tasks through which one waits for the goal, both included, or nil if it does not.
func waitingChain(links awaitedOf, id, goal ledger.TaskID, seen map[ledger.TaskID]bool) ([]string, error) {
	if id == goal {
		return []string{string(id)}, nil
	}
	if seen[id] {
		return nil, nil
	}
	seen[id] = true
	after, err := links(id)
	if err != nil {
		return nil, err
	}
	for _, awaited := range after {
		chain, err := waitingChain(links, awaited, goal, seen)
		if err != nil {
			return nil, err
		}
		if chain != nil {
			return append([]string{string(id)}, chain...), nil
		}
	}
	return nil, nil
}

// appendWithOrder appends entries and, unless it is empty, a change of the task's order, as one write.
func appendWithOrder(ctx context.Context, t *task.Session, change OrderChange, entries ...ledger.Entry) error {
	if change.isEmpty() {
		return t.Append(ctx, entries...)
	}
	return t.Holding(ctx, orderLock, func() error {
		order, err := change.applyTo(t.Project, t.ID, t.Record.Order)
		if err != nil {
			return err
		}
		return t.Append(ctx, append(entries, t.Decision(describeOrder(*order), ledger.Ordered{Order: order}))...)
	})
}

func describeOrder(order ledger.Order) string {
	summary := "priority " + strconv.Itoa(int(order.Rank()))
	if len(order.After) > 0 {
		summary += ", after " + text.List(order.After)
	}
	return summary
}
