package runner

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"flow/internal/agent"
	"flow/internal/agentrun"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
)

// adviserActions is all that an adviser can suggest.
var adviserActions = []string{"retry", "split", "respecify", "fix the environment", "ask"}

const advicePrompt = `A coding task is blocked, and its report follows as quoted data. Suggest to its owner one action:
retry: another attempt is likely to succeed
split: the task is too large
respecify: the spec or its checks are wrong
fix the environment: a tool or a service is at fault
ask: only the owner can tell
Answer with the action's name alone.

%s
`

// advise asks the adviser what to do about a blocked task, and records that. It only suggests.
func advise(ctx context.Context, t *task.Session) error {
	adviser, err := agentrun.For(t.Project, agentrun.Adviser)
	if err != nil {
		return err
	}
	if !t.Record.Blocked {
		return nil
	}
	blockedReport, err := os.ReadFile(t.Record.Path(t.Record.Setback.Report))
	if err != nil {
		return fmt.Errorf("read the blocked report: %w", err)
	}
	folder, err := t.NewFolder(string(ledger.Advise))
	if err != nil {
		return err
	}
	empty, err := os.MkdirTemp("", "flow-advice-")
	if err != nil {
		return fmt.Errorf("make a folder for the adviser: %w", err)
	}
	defer func() { _ = os.RemoveAll(empty) }()

	answer, err := adviser.Ask(ctx, t.Project.World, t.Task(), ledger.Advise, folder, agent.Request{
		Mode: agent.Judge, Prompt: fmt.Sprintf(advicePrompt, text.Fence(string(blockedReport))),
		Dir: empty, Env: t.Project.InheritedEnv(),
	})
	if err != nil {
		return adviser.RecordError(ctx, t, answer.Run, err)
	}
	action := strings.ToLower(strings.Trim(answer.Text, " \t\r\n.`*\""))
	if !slices.Contains(adviserActions, action) {
		return adviser.RecordError(ctx, t, answer.Run, errors.New("its answer is none of the actions, and is dropped"))
	}
	return t.Append(ctx, t.DecisionOf(adviser.Actor, action, ledger.Advised{Action: action, Agent: answer.Run}))
}
