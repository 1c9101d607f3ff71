package hooks

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/proc"
)

func (p *prober) probeGit(ctx context.Context) error {
	var folders []string
	for _, checkout := range p.project.checkouts() {
		folder, err := checkout.HooksDir(ctx)
		if err != nil {
			return err
		}
		if err := p.surveyGit(ctx, checkout, folder); err != nil {
			return err
		}
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	if len(p.report.Faults) > 0 || p.Sandbox == nil {
		return nil
	}
	sandbox, err := p.Sandbox(ctx)
	if err != nil {
		return fmt.Errorf("make a repository to try the hooks in: %w", err)
	}
	for _, name := range p.project.wantedHooks() {
		if !p.isOn(name) {
			p.report.Off = append(p.report.Off, name)
			continue
		}
		for _, folder := range folders {
			hook := filepath.Join(folder, name)
			if trouble, err := p.tryGitHook(ctx, hook, sandbox); err != nil {
				return err
			} else if trouble != "" {
				p.fault(p.reinstall()+" with a flow that git can find", "%s %s", hook, trouble)
				return nil
			}
		}
		p.report.Proved = append(p.report.Proved, name)
	}
	return nil
}

func (p *prober) surveyGit(ctx context.Context, checkout git.Checkout, folder string) error {
	for _, name := range p.project.wantedHooks() {
		if hook := filepath.Join(folder, name); !callsFlow(hook, checkout.Dir) {
			p.fault(p.reinstall(), "git runs %s, which is not flow's hook or is not there", hook)
		} else if !isExecutable(hook) || !isExecutable(slotOf(hook)) {
			p.fault(p.reinstall(), "%s is not executable, so git skips it", slotOf(hook))
		}
	}
	own, err := p.project.ownHooksDir(ctx, checkout.Dir)
	for _, name := range slices.Concat(relayed, relayedIfPresent) {
		if hook := filepath.Join(own, name); folder == p.project.relayDir() && isExecutable(hook) && !isExecutable(filepath.Join(folder, name)) {
			p.fault(p.reinstall(), "your own hook %s is not run, since it came after flow's", hook)
		}
	}
	return err
}

// flowsPart returns the lines by which a hook calls flow, without those of a manager.
func (p *prober) flowsPart(hook string) ([]byte, error) {
	if managerOf(hook) == lefthook {
		installed, err := readReceipt(p.project.stateDir(), Git)
		if err != nil {
			return nil, err
		}
		return []byte(callFlow(filepath.Base(hook), cmp.Or(installed.Program, "flow"), `"$@"`)), nil
	}
	script, err := os.ReadFile(slotOf(hook))
	return bytes.TrimPrefix(script, lfsPart(slotOf(hook))), err
}

// tryGitHook runs a copy of the hook in the sandbox, where it finds none of the user's own to call.
func (p *prober) tryGitHook(ctx context.Context, hook string, sandbox *Sandbox) (trouble string, err error) {
	name := filepath.Base(hook)
	standIn, message := filepath.Join(sandbox.Main, "probe", name), filepath.Join(sandbox.Main, "message")
	script, err := p.flowsPart(hook)
	if err = errors.Join(err, writeFile(standIn, script, 0o755), writeFile(message, []byte("Save\n"), 0o644)); err != nil {
		return "", err
	}
	args := map[string][]string{"commit-msg": {message}, "pre-push": {"origin", sandbox.Main}}[name]
	command := proc.Command{Args: append([]string{"sh", standIn}, args...), Dir: sandbox.Worktree, Env: sandbox.Env, Timeout: p.patience}
	said := run(ctx, command)
	switch {
	case said.failure() != "":
		return said.failure(), nil
	case name == "commit-msg":
		written, err := os.ReadFile(message)
		if !strings.Contains(string(written), SandboxTask) {
			trouble = strings.TrimSuffix("adds no reference to the task: "+said.stderr.excerpt(), ": ")
		}
		return trouble, err
	}
	refusal := filepath.Join(sandbox.Worktree, refusalFile)
	if err := writeFile(refusal, nil, 0o644); err != nil {
		return "", err
	}
	if said = run(ctx, command); said.breakdown() == "" && said.code == 0 {
		return strings.TrimSuffix("lets a failing gate through: "+said.stderr.excerpt(), ": "), nil
	}
	return said.breakdown(), os.Remove(refusal)
}
