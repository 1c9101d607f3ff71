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

	HasPushGates bool // its config runs a gate before a push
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

// Install makes a host call program, a shell word, in every checkout: for its hooks, and as an MCP server.
func (p Project) Install(ctx context.Context, name host.Name, program string) (*Change, error) {
	change := &Change{Host: name, Installed: true, Files: []string{}}
	if name == Git {
		return change, p.installGit(ctx, program, change)
	}
	sites, err := p.sites(ctx, name)
	if err != nil {
		return nil, err
	}
	var hidden []string
	for _, site := range sites {
		if site.isMain && !site.tracked {
			hidden = append(hidden, site.path, cmp.Or(site.inside, site.path)) // a link may lead to another
		}
	}
	if err := p.exclude(name, slices.Compact(hidden)...); err != nil {
		return nil, err
	}
	for _, site := range sites {
		if err := site.install(ctx, program, change); err != nil {
			return nil, err
		}
	}
	if caveat := name.Hooks().Caveat; caveat != "" {
		change.note("%s", caveat)
	}
	if missing := p.missingServer(name, program); missing != nil {
		change.note("Note that %s; %s.", missing.Problem, missing.Remedy)
	} else if list, _ := name.ServerList(); list.Caveat != "" && len(change.Files) > 0 {
		change.note("%s", list.Caveat)
	}
	return change, nil
}

// Equip gives a new worktree the hooks that are installed, and returns what the user should know.
func (p Project) Equip(ctx context.Context, worktree git.Checkout) (notes []string, err error) {
	var change Change
	for _, name := range p.Installed() {
		if name == Git { // all checkouts share those, but for lefthook's config
			if err := p.shareLefthookJobs(worktree); err != nil {
				return nil, err
			}
			continue
		}
		for _, part := range partsOf(name) {
			if err := p.equip(ctx, part, worktree, &change); err != nil {
				return nil, err
			}
		}
	}
	return change.Notes, nil
}

// equip gives a worktree one part, if the main checkout has it.
func (p Project) equip(ctx context.Context, part part, worktree git.Checkout, change *Change) error {
	installed, err := readReceipt(p.stateDir(), part.receiptName)
	if err != nil || !installed.exists() {
		return err
	}
	site, err := p.site(ctx, part, worktree)
	if err != nil {
		return err
	}
	return site.install(ctx, installed.Program, change)
}

// MakeWay removes the lists of MCP servers that flow made in a worktree, where a commit that is about to be
// merged into it brings the project's own. A list that was edited since is left, and stops the merge.
func (p Project) MakeWay(ctx context.Context, worktree git.Checkout, incoming git.Hash) error {
	for _, name := range p.Installed() {
		if name == Git {
			continue
		}
		for _, part := range partsOf(name)[1:] {
			brought, err := worktree.ObjectAt(ctx, incoming, part.path)
			if err != nil {
				return err
			}
			if brought == "" {
				continue
			}
			site, err := p.site(ctx, part, worktree)
			if err != nil {
				return err
			}
			if err := site.removeIfFlows(); err != nil {
				return err
			}
		}
	}
	return nil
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
	slices.Sort(stillHidden)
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
