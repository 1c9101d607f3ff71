package review

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"

	"flow/internal/agentrun"
	"flow/internal/next"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/review"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/verify"
	"flow/ledger"
	sm "flow/statemachine"
)

// The files of one review, in its folder among the artifacts.
const (
	promptFile = "prompt.md"
	bundleFile = "bundle.md"
	answerFile = "answer.txt"
)

// anyReviewer stands for the reviewer where the rules are asked before it is known.
const anyReviewer sm.Actor = "script:reviewer"

// Blind has the configured reviewer judge the tree that passed the gates, unless a passing review of it still holds.
func Blind(ctx context.Context, s *task.Store, id ledger.TaskID) (task.Outcome, error) {
	return s.WithLock(ctx, id, func(t *task.Session) error { return BlindInSession(ctx, t) })
}

// BlindInSession is Blind for a caller that holds the task's lock.
func BlindInSession(ctx context.Context, t *task.Session) error {
	p := t.Project
	move := sm.Move{Event: sm.ReviewPassed, Actor: anyReviewer, By: t.Caller, Review: sm.Review{FromInside: p.IsInsideFlow()}}
	if err := t.Record.May(move); err != nil {
		return explainRefusal(t, err)
	}
	verified, err := verify.VerifiedWork(ctx, t)
	if err != nil {
		return err
	}
	if pass := t.Record.History.StandingReview(verified.Binding); pass != nil {
		summary := fmt.Sprintf("%s has passed this tree and contract already", pass.Actor)
		return t.Append(ctx, t.DecisionOf(sm.Bookkeeper, summary, ledger.ReviewKept{Binding: verified.Binding}))
	}
	if t.Record.History.IsLeftToPerson(verified.Binding) {
		return explainDeferral(t)
	}
	if p.Config.Agents.Reviewer == nil {
		return problem.Refused.Errorf("%s has passed the gates and needs a review", t.ID).WithHint(
			"%s\nOr have a model review it: add `agents: {reviewer: {preset: claude}}` to %s, and run: %s",
			t.Next(), project.ConfigFile, next.ReviewCommand(t.ID, ""))
	}
	onThisTree := t.Record.MoveOf(t.DecisionOf(anyReviewer, "", detailOf(true, ledger.ReviewVerdict{Binding: verified.Binding})))
	onThisTree.Review.LeavesObjection = false // the answer will tell
	if err := t.Record.May(onThisTree); err != nil {
		return explainRefusal(t, err)
	}
	reviewer, err := agentrun.For(p, agentrun.Reviewer)
	if err != nil {
		return err
	}
	prompt, err := readPrompt(p)
	if err != nil {
		return err
	}
	bundle, err := buildBundle(ctx, p, t.Record, verified.Terms)
	if err != nil {
		return err
	}
	return askReviewer(ctx, t, reviewer, verified.Terms, prompt, bundle)
}

// askReviewer runs the reviewer, keeps its input and its answer as evidence, and records what came of it.
func askReviewer(
	ctx context.Context, t *task.Session, reviewer agentrun.Agent, frozen terms.Terms, prompt review.Prompt, bundle string,
) error {
	request, cleanUp, err := isolatedRequest(ctx, t.Project, prompt.With(bundle))
	if err != nil {
		return err
	}
	defer cleanUp()
	redactor := t.Redactor()
	folder, err := t.NewFolder("review")
	if err != nil {
		return err
	}
	savedPrompt, err := t.Save(path.Join(folder, promptFile), []byte(prompt))
	if err != nil {
		return err
	}
	savedBundle, err := t.Save(path.Join(folder, bundleFile), []byte(bundle))
	if err != nil {
		return err
	}

	reply, err := reviewer.Ask(ctx, t.Project.World, t.Task(), ledger.ReviewWork, folder, request)
	if err != nil {
		return reviewer.RecordError(ctx, t, reply.Run, err, savedPrompt, savedBundle)
	}
	savedAnswer, err := t.Save(path.Join(folder, answerFile), []byte(redactor.Text(reply.Text)))
	if err != nil {
		return err
	}
	evidence := []ledger.Evidence{savedPrompt, savedBundle, savedAnswer}
	answer, err := review.ReadAnswer(reply.Text)
	if err != nil {
		unreadable := problem.CannotRun.Errorf("%s", redactor.Text(err.Error())).
			WithHint("Run the review again. If this repeats, try another model or prompt.")
		return reviewer.RecordError(ctx, t, reply.Run, unreadable, evidence...)
	}

	var requirements, objections []string
	for _, objection := range t.Record.Objections {
		objections = append(objections, objection.ID)
	}
	for _, requirement := range t.Record.Requirements {
		requirements = append(requirements, requirement.ID)
	}
	verdict := answer.Judge(requirements, objections, redactor.Text)
	concealHeldBack(&verdict, frozen)
	verdict.Prompt = prompt.Hash()
	return recordVerdict(ctx, t, reviewer.Actor, verdict, ledger.AgentFinished{Agent: reply.Run, Evidence: evidence})
}

// recordVerdict records the reviewer's verdict. If the tree, the contract or the gates
// changed while it read, it records only that the reviewer ran, so that the cost is known.
func recordVerdict(
	ctx context.Context, t *task.Session, reviewer sm.Actor, verdict review.Verdict, ran ledger.AgentFinished,
) error {
	if err := requireStillVerified(ctx, t); err != nil {
		summary := "its answer does not count: " + problem.Explain(err).Message
		return errors.Join(err, t.Append(ctx, t.DecisionOf(reviewer, summary, ran)))
	}
	if verdict.Defers() {
		deferred := ledger.ReviewDeferred{Binding: *t.Record.Verdict, Review: &verdict.Review, Agent: ran.Agent, Evidence: ran.Evidence}
		if err := t.Append(ctx, t.DecisionOf(reviewer, verdict.Summary(), deferred)); err != nil {
			return err
		}
		return explainDeferral(t)
	}
	faults := verdict.Faults()
	entry := t.DecisionOf(reviewer, verdict.Summary(), detailOf(verdict.Passes(), ledger.ReviewVerdict{
		Binding: *t.Record.Verdict, Reason: faults, Review: &verdict.Review, Agent: ran.Agent, Evidence: ran.Evidence,
	}))
	if verdict.Passes() {
		return t.Append(ctx, entry)
	}
	failed := problem.Failed.Errorf("%s: the review failed: %s", t.ID, verdict.Summary()).
		WithHint("%s\nThe task is back in developing, with this in `flow next %s`.", faults, t.ID)
	return t.RecordFailure(ctx, entry, failed)
}

// explainDeferral returns the error for a tree whose review the reviewer has left to a person.
func explainDeferral(t *task.Session) error {
	return problem.Blocked.Errorf("%s waits for a person: the reviewer did not say whether a person's objection is met", t.ID).
		WithHint("%s\nNo attempt was spent.", t.Next())
}

func requireStillVerified(ctx context.Context, t *task.Session) error {
	if err := t.ReloadConfig(); err != nil {
		return err
	}
	_, err := verify.VerifiedWork(ctx, t)
	return err
}

// readPrompt returns the project's own prompt for the reviewer, or else flow's.
func readPrompt(p *project.Project) (review.Prompt, error) {
	file := p.PromptPath("reviewer.md")
	content, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return review.DefaultPrompt(), nil
	}
	if err != nil {
		return "", fmt.Errorf("read the reviewer's prompt: %w", err)
	}
	prompt, err := review.ParsePrompt(content)
	if err != nil {
		return "", problem.BadInput.InFile(file, err).
			WithHint("Write the reviewer's instructions there, or delete the file to use flow's own.")
	}
	return prompt, nil
}
