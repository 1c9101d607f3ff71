package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"flow/contract"
	"flow/internal/handler/advance"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
	"flow/worktree"
)

// judgeSpec accepts the spec that an agent wrote, or counts an attempt.
func judgeSpec(ctx context.Context, t *task.Session) error {
	err := advance.AcceptSpec(ctx, t)
	return rejectIfFaulty(ctx, t, err, func(reason string) ledger.Failure { return ledger.SpecRejected{Reason: reason} })
}

// judgeContract tries the checks that an agent wrote on the base, before a person is asked to read them.
// refusal, unless it is nil, says which of its check files could not be taken in.
func judgeContract(ctx context.Context, t *task.Session, refusal error) error {
	proposed, err := terms.ReadProposed(t.Project, t.Task(), terms.Quiet)
	err = cmp.Or(refusal, err)
	if err == nil {
		_, err = verify.RedFirst(ctx, t, proposed)
	}
	return rejectIfFaulty(ctx, t, err, func(reason string) ledger.Failure { return ledger.ContractRejected{Reason: reason} })
}

// rejectIfFaulty counts an attempt if err finds fault with what an agent wrote.
// It returns any other error as it is, since then nothing could be judged.
func rejectIfFaulty(ctx context.Context, t *task.Session, err error, rejection func(reason string) ledger.Failure) error {
	fault, ok := errors.AsType[*problem.Error](err)
	isAgentsFault := ok && (fault.Kind == problem.Refused || fault.Kind == problem.BadInput) && !worktree.IsUnsettled(err)
	if !isAgentsFault {
		return err
	}
	entry := t.DecisionOf(sm.Verifier, fault.Message, rejection(fault.Message+"\n"+fault.Hint))
	return t.RecordFailure(ctx, entry, problem.Failed.Errorf("%s", fault.Message).WithHint("%s", fault.Hint))
}

// freezeOrPause freezes the task's terms, unless they are a person's to accept.
func freezeOrPause(ctx context.Context, t *task.Session) error {
	specPath, contractPath := t.Record.Path(ledger.SpecFile), t.Record.Path(ledger.ContractFile)
	if spec, _, err := terms.ReadSpec(t.Project, t.Task(), terms.Quiet); err == nil && len(spec.Unsettled) > 0 {
		return waitForPerson(t.ID, "has an open question in its spec",
			specPath+": "+spec.Unsettled[0].String()+"\nEdit the spec, or have it rewritten with: "+next.AnswerCommand(t.ID))
	}
	proposed, err := terms.ReadProposed(t.Project, t.Task(), terms.Quiet)
	if err != nil && t.Record.Developed {
		return waitForPerson(t.ID, "is back at specified", problem.Explain(err).Message+"\n"+t.Next().String())
	}
	if err != nil {
		return err
	}
	why, err := terms.WhyPersonMustFreeze(t.Project.Config, t.Record, proposed)
	if err != nil {
		return err
	}
	if why != "" {
		return waitForPerson(t.ID, "needs approval of its spec and contract, because "+why,
			fmt.Sprintf("Read %s and %s, and run: flow approve %s\n%s\nTo have them rewritten: %s",
				specPath, contractPath, t.ID, describeCheckFiles(t.Task(), proposed.Files), next.AnswerCommand(t.ID)))
	}
	return advance.Step(ctx, t)
}

// describeCheckFiles tells the person who approves the terms what else there is to read.
func describeCheckFiles(owner *ledger.Task, files contract.Files) string {
	paths := terms.PathsInFolders(files)
	if len(paths) == 0 {
		return "There are no check files, so the author will write the tests that judge the work."
	}
	if terms.IsWithAuthor(owner) && len(files.Held) > 0 { // who may be reading this
		paths = append(terms.PathsInFolders(contract.Files{Open: files.Open}), ledger.HeldFolder)
	}
	lines := []string{"The approval covers the check files, so read those too:"}
	for _, name := range paths {
		lines = append(lines, text.Line(owner.Path(name)))
	}
	return strings.Join(lines, "\n  ")
}
