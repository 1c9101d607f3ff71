package setup

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/project"
	"flow/internal/text"
	"flow/internal/workspace"
	"flow/ledger"
	sm "flow/statemachine"
)

func (d *doctor) checkCompose(ctx context.Context, results area) error {
	p := d.project
	if !workspace.HasCompose(ctx, p, p.Main.Dir) && len(workspace.Stacks(p)) == 0 {
		results.okf("not needed")
		return nil
	}
	if err := workspace.ReachEngine(ctx, p); err != nil {
		return err
	}
	results.okf("Compose is installed, and its engine answers")
	return nil
}

// checkWorkspaces looks for worktrees that are missing, and for what no open task uses.
// It only names what is left over, since there may be work or data in it.
func (d *doctor) checkWorkspaces(ctx context.Context, results area) error {
	p := d.project
	listing, err := p.Ledger.List(ctx)
	if err != nil {
		return fmt.Errorf("list the tasks: %w", err)
	}
	// Nothing is known of a lost or damaged task, so nothing of its is called left over.
	owners, err := p.Ledger.Lost(ctx)
	if err != nil {
		return fmt.Errorf("list the tasks that only git has: %w", err)
	}
	for _, damaged := range listing.Damaged {
		owners = append(owners, damaged.Task)
	}
	for _, dir := range p.Main.HalfMoved() {
		results.faultf("Unless one is running, run: flow doctor --repair", "a landing has not finished writing %s", dir)
	}
	inUse := map[string]bool{} // folders, branches and Compose projects
	for _, listed := range listing.Tasks {
		if workspace.AwaitsRemoval(p, &listed) {
			results.faultf("Run: flow doctor --repair", "the command that closed %s did not finish clearing up", listed.ID)
			owners = append(owners, listed.ID)
		}
		if listed.State == sm.Closed {
			continue
		}
		owners = append(owners, listed.ID)
		inUse[listed.Worktree] = true
		inUse[listed.ComposeProject] = true
		checkWorktree(ctx, p, &listed, results)
	}
	for _, id := range owners {
		for _, name := range workspace.NamesOf(p, id) {
			inUse[name] = true
		}
	}
	if err := checkLeftoverCheckouts(ctx, p, inUse, results); err != nil {
		return err
	}
	checkLeftoverStacks(p, inUse, results)
	results.okIfSilent("none is missing, and no checkout or stack is left over")
	for _, dir := range workspace.AsideDirs(p) {
		results.notef("Take what you need, then run: rm -rf "+text.ShellWord(dir),
			"ignored files of a closed task are set aside in %s: %s", dir, text.Line(text.List(namesIn(dir))))
	}
	return nil
}

func namesIn(dir string) []string {
	entries, _ := os.ReadDir(dir) // the folder is named in any case
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func checkWorktree(ctx context.Context, p *project.Project, owner *ledger.Task, results area) {
	if owner.Worktree == "" || owner.State.Before(sm.Developing) {
		return
	}
	own, branch := p.WorktreeOf(owner), git.Branch(owner.Branch)
	if own.Exists() {
		if !own.Checkout().IsSurelyOn(branch) {
			_, err := own.Head(ctx)
			results.faultIf(err)
		}
		return
	}
	if tip, _ := p.TipOf(ctx, branch); tip == "" { // trouble with git has its own check
		results.notef("If the work is on another machine, fetch the branch from there.",
			"%s has no worktree and no branch %s here", owner.ID, branch)
		return
	}
	results.faultf("Rebuild it from its branch, or follow it if it has moved: flow exec "+string(owner.ID)+" -- git status",
		"the worktree of %s is missing: %s", owner.ID, owner.Worktree)
}

func checkLeftoverCheckouts(ctx context.Context, p *project.Project, inUse map[string]bool, results area) error {
	checkouts, err := p.Main.Worktrees(ctx)
	if err != nil {
		return fmt.Errorf("list the worktrees: %w", err)
	}
	scratchRoot := filepath.Dir(p.ScratchOf("any").Checkout().Dir)
	for _, checkout := range checkouts[1:] { // the first is the main one
		if inUse[checkout.Dir] || checkout.Branch != "" && inUse[string(checkout.Branch)] {
			continue
		}
		parent, quoted := filepath.Dir(checkout.Dir), text.ShellWord(checkout.Dir)
		switch {
		case parent == scratchRoot:
			results.faultf("Run: git worktree remove --force "+quoted,
				"the scratch checkout %s belongs to no open task", checkout.Dir)
		case parent == p.WorktreeRoot() && strings.HasPrefix(string(checkout.Branch), project.BranchFolder+"/"):
			results.faultf("Save any work in it, ignored files too, then run: git worktree remove "+quoted,
				"the worktree %s belongs to no open task", checkout.Dir)
		}
	}
	folders, _ := os.ReadDir(scratchRoot) // there may be none
	for _, folder := range folders {
		dir := filepath.Join(scratchRoot, folder.Name())
		knownToGit := slices.ContainsFunc(checkouts, func(checkout git.Worktree) bool { return checkout.Dir == dir })
		if !inUse[dir] && !knownToGit {
			results.notef("Delete it, unless it is another repository's.", "%s is left of a scratch checkout", dir)
		}
	}
	return nil
}

func checkLeftoverStacks(p *project.Project, inUse map[string]bool, results area) {
	for _, started := range workspace.Stacks(p) {
		if inUse[started.Project] {
			continue
		}
		remedy := fmt.Sprintf("Unless you need its data, run: docker compose -p %s -f %s down --volumes && rm -r %s",
			text.ShellWord(started.Project), text.ShellWord(started.File()), text.ShellWord(filepath.Dir(started.File())))
		results.faultf(remedy, "the stack %s belongs to no open task", started.Project)
	}
}
