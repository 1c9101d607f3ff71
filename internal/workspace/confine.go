package workspace

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/confine"
	"flow/internal/git"
	"flow/internal/gitview"
	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/terms"
	"flow/internal/text"
	"flow/ledger"
)

// sharedLocally is all that a confined program sees of .git/flow. The rest may quote a held-back check.
var sharedLocally = []string{"clone", "arrived", "consent", "locks", "stacks", "known", "bookmarks", "activity"}

// maxShownLogs bounds the logs that are shown one by one, since each is a mount.
const maxShownLogs = 200

// CheckConfinement returns why nothing can be confined in this project, or nil.
func CheckConfinement(ctx context.Context, p *project.Project) error {
	if err := confine.Check(ctx, p.World.Env); err != nil {
		return err
	}
	if home := p.World.Env.Get("HOME"); home != "" && git.Physical(home) == p.Main.Dir {
		return problem.CannotRun.Errorf("the main checkout is the home folder, which a client has to write").
			WithHint("Work in a clone of it.")
	}
	return gitview.Check(p.Main)
}

// Enclosure is the confinement of one program that works in a checkout of a task. The caller closes it.
type Enclosure struct {
	*gitview.View
	rules []confine.Rule
	env   proc.Env // flow's own
}

// Command returns the words to put before the program's own.
func (e *Enclosure) Command() []string {
	return confine.Command(e.env, slices.Concat(e.rules, e.Rules))
}

// EncloseAgent returns the confinement of a task's developer.
func EncloseAgent(ctx context.Context, p *project.Project, owner *ledger.Task, checkout string) (*Enclosure, error) {
	plan := viewPlan(p, owner.ID, rand.Text(), checkout)
	enclosure, err := enclose(ctx, p, owner, plan)
	if err != nil {
		return nil, err
	}
	sessions := confine.Rule{Path: p.LocalPath("sessions"), From: filepath.Join(plan.Dir, "sessions"), Access: confine.Writable}
	enclosure.rules = append(enclosure.rules, sessions) // where its hooks keep their memory
	err = errors.Join(os.Mkdir(sessions.From, 0o777), enclosure.Put(project.RelayFile, filepath.Join(checkout, project.RelayFolder)))
	if err != nil {
		return nil, fmt.Errorf("confine the agent: %w", errors.Join(err, enclosure.Close(ctx)))
	}
	return enclosure, nil
}

// confineChecks returns what confines the commands that flow runs on a task's files, or nil.
// They are confined once flow run has started a developer for it, since they run that agent's code.
func confineChecks(t *task.Session) func(context.Context, string) ([]string, func(), error) {
	p, developer := t.Project, t.Project.Config.Agents.Developer
	if !t.Record.History.HadDeveloper || developer != nil && developer.Unconfined {
		return nil
	}
	return func(ctx context.Context, checkout string) (under []string, done func(), err error) {
		if why := CheckConfinement(ctx, p); why != nil {
			return nil, func() {}, nil //nolint:nilerr // flow goes on where it cannot confine
		}
		plan := viewPlan(p, t.ID, rand.Text(), checkout)
		plan.Scratchpad = true
		enclosure, err := enclose(ctx, p, t.Task(), plan)
		if err != nil {
			return nil, nil, err
		}
		return enclosure.Command(), func() {
			if err := enclosure.Close(ctx); err != nil {
				p.Warnf("%s: %v", t.ID, err)
			}
		}, nil
	}
}

func enclose(ctx context.Context, p *project.Project, owner *ledger.Task, plan gitview.Plan) (_ *Enclosure, err error) {
	if plan.Checkout == owner.Worktree {
		plan.Branch = git.Branch(owner.Branch)
	}
	if plan.Base, err = p.BaseBranch(ctx); err != nil {
		return nil, err
	}
	trials := trialLogsDir(p, owner.ID)
	if err := errors.Join(os.MkdirAll(p.StacksDir(), 0o777), os.MkdirAll(trials, 0o777)); err != nil { // they are filled later
		return nil, fmt.Errorf("make a folder to show: %w", err)
	}
	view, err := gitview.Open(ctx, p.Main, plan)
	if err != nil {
		return nil, err
	}
	self, _ := os.Executable() // none is no rule
	rules := slices.Concat(
		confine.Each(confine.ReadOnly, p.Main.Dir, filepath.Join(p.Main.Dir, ledger.DirName), self),
		confine.Each(confine.Writable, userFolders(p)...),
		otherCheckouts(p),
		confine.Each(confine.Hidden, filepath.Dir(owner.Dir), p.LocalPath()),
		confine.Children(p.LocalPath(), func(name string) bool { return slices.Contains(sharedLocally, name) }),
		ownRecord(owner, trials),
	)
	return &Enclosure{View: view, rules: rules, env: p.World.Env}, nil
}

// userFolders returns the home and temporary folders, if they lie in the main checkout.
func userFolders(p *project.Project) []string {
	return slices.DeleteFunc([]string{p.World.Env.Get("HOME"), p.World.Env.Get("TMPDIR")}, func(dir string) bool {
		return dir == "" || git.Physical(dir) == p.Main.Dir || !text.IsWithin(git.Physical(dir), p.Main.Dir)
	})
}

// otherCheckouts makes the worktrees read-only. It hides those that are made later,
// and the scratch checkouts, in which held-back checks run.
func otherCheckouts(p *project.Project) []confine.Rule {
	scratches := filepath.Dir(p.ScratchOf("any").Checkout().Dir)
	linked := slices.DeleteFunc(p.Main.LinkedDirs(), func(dir string) bool { return text.IsWithin(dir, scratches) })
	rules := confine.Each(confine.ReadOnly, linked...)
	if !hasOwnRoot(p) {
		_ = os.MkdirAll(scratches, 0o777) // or there will be none
		return append(rules, confine.Rule{Path: scratches, Access: confine.Hidden})
	}
	rules = append(rules, confine.Rule{Path: p.WorktreeRoot(), Access: confine.Hidden})
	return append(rules, confine.Children(p.WorktreeRoot(), func(name string) bool { return name != filepath.Base(scratches) })...)
}

// hasOwnRoot reports whether the worktrees' folder is clear of the folders that a program needs.
func hasOwnRoot(p *project.Project) bool {
	return !slices.ContainsFunc([]string{p.Main.Dir, p.World.Env.Get("HOME"), os.TempDir()}, func(dir string) bool {
		return text.IsWithin(git.Physical(dir), p.WorktreeRoot())
	})
}

// ownRecord shows a task's folder and the logs of its unrecorded run, less what would tell of a held-back check.
func ownRecord(owner *ledger.Task, trials string) []confine.Rule {
	holdsBack := terms.HoldsBack(owner)
	rules := confine.Children(owner.Dir, func(name string) bool {
		isTelling := name == ledger.ContractFile || name == "artifacts"
		return name != ledger.HeldFolder && (!holdsBack || !isTelling)
	})
	if !holdsBack {
		return append(rules, confine.Rule{Path: trials, From: trials})
	}
	logs, _ := filepath.Glob(filepath.Join(owner.Dir, "artifacts", "verify-*", "*.log"))                      // a path that is no pattern shows none
	slices.SortStableFunc(logs, func(a, b string) int { return len(filepath.Dir(a)) - len(filepath.Dir(b)) }) // verify-9 before verify-10
	for _, log := range logs[max(0, len(logs)-maxShownLogs):] {
		if !strings.HasSuffix(log, ledger.HeldLogSuffix) {
			rules = append(rules, confine.Rule{Path: log, From: log})
		}
	}
	return rules
}

// viewsDir holds the views of the git folder that a task's confined programs have.
func viewsDir(p *project.Project, id ledger.TaskID) string { return p.LocalPath("views", string(id)) }

func viewPlan(p *project.Project, id ledger.TaskID, name, checkout string) gitview.Plan {
	return gitview.Plan{
		Dir: filepath.Join(viewsDir(p, id), name), Checkout: checkout, TaskPrefix: string(project.BranchOf("")),
		Warnf: func(format string, args ...any) { p.Warnf("%s: %s", id, fmt.Sprintf(format, args...)) },
	}
}

// RecoverViews takes in the last commits and the stash of a task's confined programs, if flow was killed while they ran.
// It reports whether it could. A view that it cannot close stays, with a warning.
func RecoverViews(ctx context.Context, t *task.Session) (ok bool) {
	ok = true
	entries, _ := os.ReadDir(viewsDir(t.Project, t.ID)) // there is seldom one
	for _, entry := range entries {
		plan := viewPlan(t.Project, t.ID, entry.Name(), t.Record.Worktree)
		plan.Branch = project.BranchOf(t.ID)
		plan.Base, _ = t.Project.BaseBranch(ctx) // without one, only its name is not reserved
		if err := gitview.Recover(ctx, t.Project.Main, plan); err != nil {
			plan.Warnf("the refs of a confined program stay in %s: %v", plan.Dir, err)
			ok = false
		}
	}
	return ok
}

// Blindfold returns the words that start a program which can see nothing of the repository but the files that it needs to start.
func Blindfold(p *project.Project, needed []string) []string {
	hidden := append(p.Main.LinkedDirs(), p.Main.Dir, p.Main.CommonDir, filepath.Join(p.Main.Dir, ledger.DirName))
	if hasOwnRoot(p) {
		hidden = append(hidden, p.WorktreeRoot())
	}
	for i, dir := range hidden {
		hidden[i] = git.Physical(dir)
	}
	// A folder inside a hidden one needs no rule, which would give its name away.
	outermost := slices.DeleteFunc(slices.Clone(hidden), func(dir string) bool {
		return slices.ContainsFunc(hidden, func(outer string) bool { return outer != dir && text.IsWithin(dir, outer) })
	})
	rules := slices.Concat(confine.Each(confine.Hidden, outermost...), confine.Each(confine.Writable, userFolders(p)...))
	for _, file := range needed {
		if !filepath.IsAbs(file) || !text.IsWithin(git.Physical(filepath.Dir(file)), p.Main.Dir) {
			continue
		}
		shown := filepath.Join(git.Physical(filepath.Dir(file)), filepath.Base(file))
		// A script may read the files beside it, and a program in bin/ those of its installation.
		for range 2 {
			above := filepath.Dir(shown)
			if slices.ContainsFunc(append(hidden, p.WorktreeRoot()), func(dir string) bool { return text.IsWithin(dir, above) }) {
				break
			}
			if shown = above; strings.TrimPrefix(filepath.Base(shown), ".") != "bin" {
				break
			}
		}
		rules = append(rules, confine.Rule{Path: shown, From: shown})
	}
	return confine.Command(p.World.Env, rules)
}
