package hooks

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"flow/internal/git"
	"flow/internal/host"
	"flow/internal/proc"
)

// Project is a repository whose hooks are looked after.
type Project struct {
	Main      *git.Repo
	Worktrees []git.Checkout // of its tasks
	Env       proc.Env
}

func (p Project) checkouts() []git.Checkout {
	return append([]git.Checkout{p.Main.Checkout}, p.Worktrees...)
}

func (p Project) stateDir() string { return filepath.Join(p.Main.CommonDir, stateFolder) }

// Installed lists the hosts that Install has been run for. It starts no process.
func (p Project) Installed() []host.Name {
	return slices.DeleteFunc(Hosts(), func(name host.Name) bool { return !exists(receiptFile(p.stateDir(), name)) })
}

// Change is what an installation or a removal did.
type Change struct {
	Host      host.Name `json:"host"`
	Installed bool      `json:"installed"`
	Files     []string  `json:"changed"`
	Notes     []string  `json:"notes,omitempty"`
}

func (c *Change) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// Install makes a host call program, a shell word, in every checkout.
func (p Project) Install(ctx context.Context, name host.Name, program string) (*Change, error) {
	change := &Change{Host: name, Installed: true, Files: []string{}}
	if name == Git {
		return change, p.installGit(ctx, program, change)
	}
	sites, err := p.sites(ctx, name)
	if err != nil {
		return nil, err
	}
	if main := sites[0]; !main.tracked {
		usual := name.Hooks().File // a link may lead to another
		if err := p.exclude(name, slices.Compact([]string{usual, cmp.Or(main.inside, usual)})...); err != nil {
			return nil, err
		}
	}
	for _, site := range sites {
		if err := site.install(ctx, program, change); err != nil {
			return nil, err
		}
	}
	if caveat := name.Hooks().Caveat; caveat != "" {
		change.note("%s", caveat)
	}
	return change, nil
}

// Equip gives a new worktree the hooks that are installed, and returns what the user should know.
func (p Project) Equip(ctx context.Context, worktree git.Checkout) (notes []string, err error) {
	var change Change
	for _, name := range p.Installed() {
		if name == Git { // all checkouts share those
			continue
		}
		installed, err := readReceipt(p.stateDir(), name)
		if err != nil {
			return nil, err
		}
		site, err := p.site(ctx, name, worktree)
		if err == nil {
			err = site.install(ctx, installed.Program, &change)
		}
		if err != nil {
			return nil, err
		}
	}
	return change.Notes, nil
}

// Uninstall takes flow's hooks out of every checkout, and leaves the user's own.
func (p Project) Uninstall(ctx context.Context, name host.Name) (*Change, error) {
	change := &Change{Host: name, Files: []string{}}
	if name == Git {
		return change, p.uninstallGit(ctx, change)
	}
	sites, err := p.sites(ctx, name)
	if err != nil {
		return nil, err
	}
	var stillHidden []string
	for _, site := range slices.Backward(sites) { // the main receipt goes last
		if err := site.uninstall(sites[0].receipt.Program, change); err != nil {
			return nil, err
		}
		if site.inside != "" && !site.tracked && exists(site.file) && (!site.isMain || site.receipt.exists() && !site.receipt.Existed) {
			stillHidden = append(stillHidden, site.inside)
			change.note("%s holds other settings now, so it is kept, and git goes on ignoring it.", site.file)
		}
	}
	return change, p.exclude(name, slices.Compact(stillHidden)...)
}

// exclude makes these paths all that git ignores, in every checkout, on a host's behalf.
func (p Project) exclude(name host.Name, paths ...string) error {
	file := filepath.Join(p.Main.CommonDir, "info", "exclude")
	content, found, err := readFile(file)
	if err != nil || !found && len(paths) == 0 {
		return err
	}
	mark := "# flow hooks install " + string(name) + "\n"
	ours := regexp.MustCompile("(?m)^" + mark + "/.*\n")
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`)
	var lines []byte
	for _, path := range paths {
		lines = fmt.Appendf(lines, "%s/%s\n", mark, literal.Replace(path))
	}
	if bytes.Equal(bytes.Join(ours.FindAll(content, -1), nil), lines) {
		return nil
	}
	// They go first, so that a last line without its newline stays as it is.
	return writeFile(file, append(lines, ours.ReplaceAll(content, nil)...), 0o644)
}
