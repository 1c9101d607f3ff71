package project

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/signers"
	"flow/ledger"
)

// Signers returns those of the base, or nil if it has no such file.
// Where the base and its upstream disagree, the one that has changed the file counts, and the base if both have.
func (p *Project) Signers(ctx context.Context) (*signers.List, error) {
	branch, err := p.BaseBranch(ctx)
	if err != nil {
		return nil, err
	}
	tips, err := p.Main.Tips(ctx, branch)
	if err != nil {
		return nil, fmt.Errorf("resolve the base %s: %w", branch, err)
	}
	if len(tips) == 0 {
		if p.HasSignersFile() { // or a base that is misnamed would turn signing off
			return nil, explainMissingBase(ctx, p.Main, branch)
		}
		return nil, nil
	}
	commit, err := p.newerSigners(ctx, tips[0], tips[len(tips)-1])
	if err != nil {
		return nil, fmt.Errorf("compare %s with its upstream: %w", branch, err)
	}
	return signers.At(ctx, p.Main.Checkout, p.World.Env, commit)
}

// newerSigners returns upstream, unless own has changed the signers since the two parted.
func (p *Project) newerSigners(ctx context.Context, own, upstream git.Hash) (git.Hash, error) {
	shared, err := p.Main.MergeBase(ctx, own, upstream)
	switch {
	case err != nil:
		return "", err
	case shared == own:
		return upstream, nil
	case shared == upstream, shared == "":
		return own, nil
	}
	before, err := p.Main.ObjectAt(ctx, shared, signers.File)
	if err != nil {
		return "", err
	}
	now, err := p.Main.ObjectAt(ctx, own, signers.File)
	if now == before {
		return upstream, err
	}
	return own, err
}

// HasSignersFile reports whether the main checkout has the file. That is only a reason to ask git what the base has.
func (p *Project) HasSignersFile() bool {
	_, err := os.Lstat(filepath.Join(p.Main.Dir, filepath.FromSlash(signers.File)))
	return err == nil
}

// Signatures holds a task's decisions against the base's signers.
// In a project without a reviewer, a blind review is in doubt too, or forging one would spare a person's signature.
func (p *Project) Signatures(ctx context.Context, record *ledger.Record) (*ledger.Signatures, error) {
	list, err := p.Signers(ctx)
	if err != nil {
		return nil, err
	}
	found, err := record.CheckSignatures(ctx, list)
	if err != nil {
		return nil, err
	}
	if found.BlindReview != nil && p.Config.Agents.Reviewer == nil {
		found.Doubts = append(found.Doubts, *found.BlindReview)
	}
	return found, nil
}

// Doubts returns the decisions that keep this clone from relying on a task.
// In a project without signers it starts no process, unless the task has a decision from another clone.
func (p *Project) Doubts(ctx context.Context, record *ledger.Record) ([]ledger.Doubt, error) {
	if !p.HasSignersFile() && record.IsSelfEvident() {
		return nil, nil
	}
	found, err := p.Signatures(ctx, record)
	if err != nil {
		return nil, err
	}
	return found.Obstacles(), nil
}

// RequireSigned returns an error if a task has decisions in doubt.
func (p *Project) RequireSigned(ctx context.Context, record *ledger.Record) error {
	doubts, err := p.Doubts(ctx, record)
	if len(doubts) == 0 {
		return err
	}
	kind := problem.Blocked
	var lines []string
	for _, doubt := range doubts {
		lines = append(lines, fmt.Sprintf("  line %d: %s", doubt.Line, doubt.Cause))
		if !doubt.Dated {
			kind = problem.Refused
		}
	}
	return kind.Errorf("%s: no signer stands behind these decisions in its log:\n%s", record.ID, strings.Join(lines, "\n")).
		WithHint("%s", doubts[0].Remedy)
}
