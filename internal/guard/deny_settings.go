package guard

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/guard/shell"
	"flow/internal/host"
	"flow/ledger"
)

// flowSettings are the user's own files in the ledger's folder.
var flowSettings = []string{ledger.DirName + "/config.yaml", ledger.DirName + "/prompts"}

// gitSettings decide, in git's own directory, which hooks it runs.
var gitSettings = []string{"hooks", "hooks.before-flow", "flow-hooks", "config"}

// gitHooks are those that flow installs.
var gitHooks = []string{"commit-msg", "pre-commit", "pre-push"}

func (t *trial) writesSettings(ctx context.Context, f target) string {
	if f.use == shell.Read || f.use == shell.MakeFolder || !t.isSetting(ctx, f) {
		return ""
	}
	return fmt.Sprintf("%s holds settings of flow or of the hooks that check your work. Tell the user what should change and why, and let them change it.", f)
}

func (t *trial) isSetting(ctx context.Context, f target) bool {
	main := t.project.Main
	if slices.ContainsFunc(gitSettings, func(name string) bool { return f.changes(filepath.Join(main.CommonDir, name)) }) {
		return true
	}
	hostSettings := host.HookFiles()
	for _, name := range slices.Concat(flowSettings, hostSettings) {
		inHome := t.home() != "" && slices.Contains(hostSettings, name) && f.changes(resolve(filepath.Join(t.home(), name), true))
		if inHome || f.Checkout != "" && f.Path != "." && f.changes(filepath.Join(f.Checkout, name)) {
			return true
		}
		// A link's own name counts, as does a subfolder that a host starts in, or a worktree that the user made.
		if root, found := strings.CutSuffix(f.named, "/"+name); found && slices.Contains(hostSettings, name) && (root == t.home() || t.checkoutAt(ctx, root) != nil) {
			return true
		}
	}
	if !slices.Contains(gitHooks, filepath.Base(f.real)) {
		return false
	}
	checkout := main.Checkout
	if f.Checkout != "" {
		checkout = main.At(f.Checkout)
	}
	hooks, err := checkout.PrivatePath(ctx, "hooks") // core.hooksPath may have moved it
	return err == nil && f.changes(resolve(hooks, true))
}

func (*trial) uninstallsHooks(_ context.Context, run shell.Run) string {
	if options, found := flowCall(run); !found || options.Operand(0) != "hooks" || options.Operand(1) != "uninstall" {
		return ""
	}
	return "the hooks check your work, so only the user removes them. If one is in the way, tell the user which and why."
}
