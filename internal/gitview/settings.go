package gitview

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"flow/internal/confine"
	"flow/internal/git"
	"flow/internal/text"
)

// This file protects what git obeys when flow or a person runs it outside. A path must exist to be protected,
// so those that git would look for are made, empty.

// protectSettings covers the user's and the system's config, with the files that any config names.
func (v *View) protectSettings(settings git.Settings) {
	file, folder := v.main.PersonalSettings()
	if filepath.IsAbs(folder) {
		_ = os.MkdirAll(folder, 0o777) // where flow may not make them, nor may the program
		_ = touch(file)
	}
	v.protect(file, folder)
	for _, file := range settings.Files {
		if !text.IsWithin(file, v.main.CommonDir) {
			v.protect(file)
		}
	}
}

// protectHooks covers the folders that git runs hooks from, wherever core.hooksPath puts them.
func (v *View) protectHooks(ctx context.Context) error {
	inForce, err := v.main.At(v.plan.Checkout).HooksDir(ctx)
	if err != nil {
		return err
	}
	chained, err := v.main.At(v.plan.Checkout).HooksPaths(ctx) // flow's own hooks call those that they stand in for
	if err != nil {
		return err
	}
	for i, dir := range append(chained, inForce) {
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(v.plan.Checkout, dir)
		}
		dir = git.Physical(dir)
		if dir == v.plan.Checkout || os.MkdirAll(dir, 0o777) != nil { // such as /dev/null, which turns hooks off
			continue
		}
		rule := confine.Rule{Path: dir}
		if v.plan.Scratchpad {
			rule = confine.Rule{Path: dir, From: filepath.Join(v.plan.Dir, fmt.Sprint(hooksFolder, i)), Access: confine.Writable}
			if err := os.CopyFS(rule.From, os.DirFS(dir)); err != nil {
				return err
			}
		}
		v.Rules = append(v.Rules, rule)
	}
	return nil
}

// openCheckout makes the worktree and its own git folder writable, less the files that tie them
// to the repository, its config, and flow's notes on it.
func (v *View) openCheckout() error {
	checkout := v.main.At(v.plan.Checkout)
	private := checkout.OwnPath("")
	if !v.main.HasCheckoutAt(checkout.Dir) || private == "" {
		return fmt.Errorf("%s is no worktree of %s", checkout.Dir, v.main.Dir)
	}
	v.Rules = append(v.Rules, confine.Each(confine.Writable, checkout.Dir, private)...)
	v.protect(filepath.Join(checkout.Dir, ".git"), checkout.OwnPath("commondir"), checkout.OwnPath("gitdir"), checkout.OwnPath("config.worktree"))
	v.Rules = append(v.Rules, confine.Children(private, func(name string) bool {
		info, err := os.Stat(checkout.OwnPath(name))
		return strings.HasPrefix(name, "flow-") && err == nil && !info.IsDir()
	})...)
	return touch(checkout.OwnPath("config.worktree"))
}

// touch makes an empty file, unless there is one.
func touch(path string) error {
	if _, err := os.Lstat(path); err == nil {
		return nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}
