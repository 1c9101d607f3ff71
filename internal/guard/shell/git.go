package shell

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	sh "flow/internal/shell"
)

func (c command) git(args []string) string {
	o := sh.ParseLeadingOptions(args, "-C -c --git-dir --work-tree --namespace --config-env")
	c.process.Enter(o.Values("-C")...)
	run := Run{Program: "git", Args: o.Operands, Env: c.process.Env, GitConfig: o.Values("-c", "--config-env")}
	if dir := cmp.Or(at(o.Values("--git-dir"), 0), c.process.Env.Values["GIT_DIR"]); dir != "" {
		run.GitDir = Join(c.process.Dir, dir)
	}
	for name, key := range c.process.Env.Values {
		if number, found := strings.CutPrefix(name, "GIT_CONFIG_KEY_"); found {
			run.GitConfig = append(run.GitConfig, key+"="+cmp.Or(c.process.Env.Values["GIT_CONFIG_VALUE_"+number], Unknown))
		}
	}
	for _, setting := range run.GitConfig {
		if expansion, isAlias := strings.CutPrefix(setting, "alias."+o.Operand(0)+"="); isAlias {
			run.Args = slices.Concat(strings.Fields(expansion), after(o.Operands, 1))
		}
	}
	if tree := cmp.Or(at(o.Values("--work-tree"), 0), c.process.Env.Values["GIT_WORK_TREE"]); tree != "" {
		c.process.Enter(tree)
	}
	run.Dir = c.process.Dir
	c.reader.found.Runs = append(c.reader.found.Runs, run)
	c.gitFiles(at(run.Args, 0), after(run.Args, 1))

	switch strings.Join(run.Args, " ") {
	case "branch --show-current", "rev-parse --abbrev-ref HEAD", "symbolic-ref --short HEAD":
		return "HEAD"
	case "rev-parse --show-toplevel":
		return checkoutAbove(c.process.Dir)
	}
	return Unknown
}

func (c command) gitFiles(verb string, args []string) {
	switch o := Parse(args, "-s -b -B --source"); verb {
	case "checkout":
		revision, paths := o.Operands[:len(o.Operands)-len(o.Paths)], o.Paths
		if len(paths) == 0 && len(revision) > 0 {
			if _, err := os.Lstat(Join(c.process.Dir, revision[0])); err == nil && !o.Has("-b", "-B") {
				revision, paths = nil, revision
			} else {
				paths = revision[1:]
			}
		}
		c.restore(at(revision, 0), paths)
	case "restore":
		if !o.Has("-S", "--staged") || o.Has("-W", "--worktree") {
			c.restore(at(o.Values("-s", "--source"), 0), o.Operands)
		}
	case "rm":
		if !o.Has("--cached", "-n", "--dry-run") {
			c.use(Delete, o.Operands...)
		}
	case "diff":
		c.use(Write, Parse(args, "--output").Values("--output")...)
		if o.Has("--no-index") {
			c.use(Read, o.Operands...)
		}
	case "grep":
		if o.Has("--no-exclude-standard") || o.Has("--no-index") && !o.Has("--exclude-standard") {
			c.walk(o.Paths, nil)
		}
	case "worktree":
		if o.Operand(0) == "remove" || o.Operand(0) == "move" {
			c.use(Delete, o.Operand(1))
		}
	case "mv":
		if !o.Has("-n", "--dry-run") {
			c.transfer("mv", o)
		}
	}
}

func (c command) restore(revision string, paths []string) {
	if revision == "" || revision == "HEAD" {
		c.use(Restore, paths...)
	} else {
		c.use(Write, paths...)
	}
}

func checkoutAbove(dir string) string {
	for dir = filepath.Clean(dir); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return Unknown
}
