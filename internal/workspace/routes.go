package workspace

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/config"
	"flow/internal/git"
	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/project"
	"flow/internal/searchpath"
	"flow/internal/text"
	"flow/worktree"
)

// routesInto returns the variables that keep the tools of an environment on the code of one checkout.
func routesInto(p *project.Project, env proc.Env, checkout string) map[string]string {
	var pythonFolders []string
	if mayRunPython(p) {
		pythonFolders = searchpath.PythonFolders(context.Background(), env, p.Source().Dir, Virtualenvs(p, env))
	}
	variables := checkoutsOf(p).Redirect(env, pythonFolders, checkout)
	maps.Copy(variables, searchpath.Activate(env, worktree.LayerDir(p.Main.At(checkout))))
	for _, dir := range gateFolders(p) {
		maps.Copy(variables, searchpath.OwnCargoTarget(env, dir, checkout))
		maps.Copy(variables, searchpath.OwnDevServer(env, dir))
	}
	return variables
}

// checkoutsOf tells the project's checkouts from other folders.
func checkoutsOf(p *project.Project) searchpath.Project {
	return func(dir string) bool { return p.Main.HasCheckoutAt(dir) || p.Source().HasCheckoutAt(dir) }
}

// gateFolders returns the folders of the main checkout in which gates and checks would start.
func gateFolders(p *project.Project) []string {
	folders := []string{p.Source().Dir}
	for _, configured := range p.Config.Gates {
		folders = append(folders, filepath.Join(p.Source().Dir, configured.Dir))
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func mayRunPython(p *project.Project) bool {
	namesPython := func(configured config.Gate) bool {
		return strings.Contains(configured.Run, "py") || strings.Contains(configured.Run, "venv")
	}
	return slices.ContainsFunc(p.Config.Gates, namesPython) || slices.ContainsFunc(gateFolders(p), searchpath.IsPython)
}

// Virtualenvs returns those that the gates would use in the main checkout. A copy of one leads to the same code.
func Virtualenvs(p *project.Project, env proc.Env) []string {
	found := searchpath.Virtualenvs(env, p.Source().Dir, "")
	for _, configured := range p.Config.Gates {
		found = append(found, searchpath.Virtualenvs(env, filepath.Join(p.Source().Dir, configured.Dir), configured.Run)...)
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// layerVirtualenv gives a checkout a new virtualenv on top of the user's active one, for its set-up to install into.
// An editable install would otherwise point the user's at a checkout that flow later deletes.
func layerVirtualenv(ctx context.Context, p *project.Project, checkout git.Checkout) error {
	dir := worktree.LayerDir(checkout)
	if err := os.RemoveAll(dir); err != nil {
		return fmt.Errorf("delete the checkout's earlier virtualenv: %w", err)
	}
	setup := p.Config.Worktrees.Setup
	installsPython := slices.ContainsFunc([]string{"py", "pip", "poetry", "pdm", "uv "}, func(word string) bool {
		return strings.Contains(setup, word)
	})
	if !installsPython && !mayRunPython(p) {
		files, err := checkout.Files(ctx, git.Hash(git.Head)) // a script or make may install from any folder
		if err != nil {
			return fmt.Errorf("list the checkout's files: %w", err)
		}
		if !slices.ContainsFunc(files, func(file git.Entry) bool { return path.Ext(file.Path) == ".py" }) {
			return nil
		}
	}
	configured, _ := p.Config.ExpandEnv(p.InheritedEnv().Lookup) // the set-up's own run reports a fault in it
	if err := searchpath.Layer(ctx, p.InheritedEnv().With(configured), dir); err != nil {
		return problem.CannotRun.Errorf("make a virtualenv for %s on top of the active one: %w", checkout.Dir, err).
			WithHint("The set-up did not run, since it could change yours. Repair or deactivate that, then run the command again.")
	}
	return nil
}

// isNested reports whether the config puts the worktrees inside the main checkout.
func isNested(p *project.Project) bool {
	return text.IsWithin(p.WorktreeRoot(), p.Main.Dir)
}

// ignoreOwnCargoTarget keeps the target folder that flow gives a checkout out of its diff.
// A project that builds elsewhere may have no rule for it.
func ignoreOwnCargoTarget(ctx context.Context, p *project.Project, checkout git.Checkout) error {
	env := p.InheritedEnv().With(p.Config.Env)
	isGiven := func(dir string) bool { return len(searchpath.OwnCargoTarget(env, dir, checkout.Dir)) > 0 }
	if !slices.ContainsFunc(gateFolders(p), isGiven) {
		return nil
	}
	ignored, err := checkout.Ignored(ctx, []string{searchpath.CargoTarget + "/"})
	if err != nil {
		return fmt.Errorf("see whether Cargo's target is ignored: %w", err)
	}
	if len(ignored) > 0 {
		return nil
	}
	return project.IgnoreFolder(filepath.Join(checkout.Dir, searchpath.CargoTarget))
}

// linkOwnPackages makes Node find the project's own packages in a checkout whose node_modules is another's:
// by a link, or because the checkout lies inside the main one.
func linkOwnPackages(ctx context.Context, p *project.Project, checkout git.Checkout) error {
	hasModules := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, searchpath.NodeModules))
		return err == nil
	}
	if !slices.ContainsFunc(gateFolders(p), hasModules) {
		return nil
	}
	ignored, err := checkout.IgnoredPaths(ctx)
	if err != nil {
		return fmt.Errorf("list the ignored files: %w", err)
	}
	checkouts := checkoutsOf(p)
	for _, name := range ignored {
		if path.Base(name) != searchpath.NodeModules {
			continue
		}
		if err := checkouts.UnlinkModules(filepath.Join(checkout.Dir, name), checkout.Dir); err != nil {
			return fmt.Errorf("lead %s into the checkout: %w", name, err)
		}
	}
	if !isNested(p) {
		return nil
	}
	if err := checkouts.ShadowModules(filepath.Join(p.Source().Dir, searchpath.NodeModules), checkout.Dir); err != nil {
		return fmt.Errorf("link the project's own packages: %w", err)
	}
	return nil
}
