package review

import (
	"context"
	"errors"
	"path"
	"slices"

	"flow/internal/agentrun"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/review"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
)

// Miss records a bug that was found after the blind reviewer's latest pass.
func Miss(ctx context.Context, s *task.Store, id ledger.TaskID, bug string) (task.Outcome, error) {
	if err := task.RequireWords(bug, "--bug"); err != nil {
		return task.Outcome{}, err
	}
	return s.WithoutLock(ctx, id, func(t *task.Session) error {
		passes := t.Record.History.BlindPasses
		if len(passes) == 0 {
			return problem.Refused.Errorf("the reviewer has never passed %s, so it has missed nothing", id).
				WithHint("To write the bug down, run: flow note %s TEXT", id)
		}
		return t.Append(ctx, t.Decision(bug, ledger.ReviewMissed{Bug: bug, Pass: passes[len(passes)-1].ID}))
	})
}

// Replay is today's prompt and reviewer, tried on the bundles of earlier passes.
type Replay struct {
	Reviews []Replayed `json:"reviews"`
	Changed int        `json:"changed"`
}

// Replayed is one earlier pass, judged again.
type Replayed struct {
	Task    ledger.TaskID      `json:"task"`
	Event   string             `json:"event"`  // the id of the pass
	Missed  []string           `json:"missed"` // the bugs found since; none for a clean pass
	Was     ledger.CheckStatus `json:"was"`
	Now     ledger.CheckStatus `json:"now"`
	Changed bool               `json:"changed"`
	Summary string             `json:"summary"`
	Review  *ledger.Review     `json:"review,omitempty"`
	CostUSD float64            `json:"cost_usd,omitempty"`
}

// blindPass is a pass that the blind reviewer gave.
type blindPass = ledger.EventOf[ledger.ReviewPassed]

// ReplayPasses replays the blind passes of the given tasks, or of all.
// The replay comes with an error if any part of it could not run.
func ReplayPasses(ctx context.Context, p *project.Project, ids []ledger.TaskID) (*Replay, error) {
	records, err := tasksToReplay(p, ids)
	if err != nil {
		return nil, err
	}
	reviewer, err := agentrun.For(p, agentrun.Reviewer)
	if err != nil {
		return nil, err
	}
	prompt, err := readPrompt(p)
	if err != nil {
		return nil, err
	}
	judge := replayer{project: p, reviewer: reviewer, prompt: prompt}
	replay, errored := &Replay{Reviews: []Replayed{}}, 0
	for _, record := range records {
		for _, pass := range record.History.BlindPasses {
			again := judge.replay(ctx, record, pass)
			if ctx.Err() != nil {
				return replay, ctx.Err()
			}
			replay.Reviews = append(replay.Reviews, again)
			if again.Changed {
				replay.Changed++
			}
			if again.Now == ledger.Errored {
				errored++
			}
		}
	}
	if errored > 0 {
		return replay, problem.CannotRun.
			Errorf("%d of %s could not be replayed", errored, text.Count(len(replay.Reviews), "review")).
			WithHint("Remove the cause that each one names, then replay those tasks.")
	}
	return replay, nil
}

func tasksToReplay(p *project.Project, ids []ledger.TaskID) ([]*ledger.Record, error) {
	if len(ids) == 0 {
		records, damage, err := p.LoadAll()
		for _, damaged := range damage {
			p.World.Warn(problem.Explain(damaged).Message)
		}
		return records, err
	}
	var records []*ledger.Record
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		record, err := p.Load(id)
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, nil
}

// replayer is today's reviewer, with today's prompt.
type replayer struct {
	project  *project.Project
	reviewer agentrun.Agent
	prompt   review.Prompt
}

func (r replayer) replay(ctx context.Context, record *ledger.Record, pass *blindPass) Replayed {
	verdict, cost, err := r.judge(ctx, &record.Task, pass)
	again := Replayed{
		Task: record.ID, Event: pass.ID, Missed: record.History.MissedBy(pass.ID), Was: ledger.Passed, CostUSD: cost,
	}
	if err != nil {
		again.Now = ledger.Errored
		again.Summary = r.project.Redactor(record.Worktree).Output(problem.Explain(err).Message)
		return again
	}
	again.Now, again.Summary, again.Review = ledger.Passed, verdict.Summary(), &verdict.Review
	if !verdict.Passes() {
		again.Now, again.Changed = ledger.Failed, true
	}
	return again
}

// judge has the reviewer judge the bundle that was saved with a pass. The cost is known even if there is an error.
func (r replayer) judge(
	ctx context.Context, owner *ledger.Task, pass *blindPass,
) (_ review.Verdict, costUSD float64, err error) {
	at := slices.IndexFunc(pass.Detail.Evidence, func(saved ledger.Evidence) bool { return path.Base(saved.Path) == bundleFile })
	if at < 0 {
		return review.Verdict{}, 0, errors.New("no bundle was saved with it")
	}
	bundle, err := readEvidence(owner, pass.Detail.Evidence[at])
	if err != nil {
		return review.Verdict{}, 0, err
	}
	request, cleanUp, err := isolatedRequest(ctx, r.project, r.prompt.With(string(bundle)))
	if err != nil {
		return review.Verdict{}, 0, err
	}
	defer cleanUp()
	reply, err := r.reviewer.AskOffTheRecord(ctx, r.project.World, owner, "replay", request)
	if err != nil {
		return review.Verdict{}, reply.Run.CostUSD, err
	}
	answer, err := review.ReadAnswer(reply.Text)
	if err != nil {
		return review.Verdict{}, reply.Run.CostUSD, err
	}
	var requirements, objections []string
	for _, judgement := range pass.Detail.Review.Objections {
		objections = append(objections, judgement.ID)
	}
	for _, judgement := range pass.Detail.Review.Requirements {
		requirements = append(requirements, judgement.ID)
	}
	verdict := answer.Judge(requirements, objections, r.project.Redactor(owner.Worktree).Text)
	verdict.Prompt = r.prompt.Hash()
	return verdict, reply.Run.CostUSD, nil
}
