package searchpath

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"flow/internal/proc"
)

// NodeModules is the name of the folders in which Node looks for packages.
const NodeModules = "node_modules"

// OwnDevServer returns the variables that keep Playwright in dir from testing a server that is running already,
// which may be another checkout's. Its usual config reuses one unless CI is set.
func OwnDevServer(env proc.Env, dir string) map[string]string {
	if env.Get("CI") != "" {
		return nil
	}
	for _, extension := range []string{"ts", "js", "mts", "mjs", "cts", "cjs"} {
		content, _ := os.ReadFile(filepath.Join(dir, "playwright.config."+extension)) // there may be none
		if strings.Contains(string(content), "reuseExistingServer") && strings.Contains(string(content), "env.CI") {
			return map[string]string{"CI": "true"}
		}
	}
	return nil
}

// UnlinkModules replaces a node_modules that is a link by a folder with a link for each package, if some of those
// are the project's own. They then lead into the checkout, and the others to where they are installed.
func (p Project) UnlinkModules(link, checkout string) error {
	if !isLink(link) {
		return nil
	}
	shared, _ := filepath.EvalSymlinks(link) // one that leads nowhere has no packages
	own := p.ownPackages(shared, checkout)
	if len(own) == 0 {
		return nil
	}
	if err := os.Remove(link); err != nil {
		return err
	}
	for _, name := range packagesIn(shared) {
		if _, isOwn := own[name]; !isOwn {
			own[name] = filepath.Join(shared, name)
		}
	}
	return addLinks(link, own)
}

// ShadowModules links the project's own packages into a checkout that lies below another's node_modules.
// Node would go on to that one for whatever the checkout lacks.
func (p Project) ShadowModules(outer, checkout string) error {
	own, modules := p.ownPackages(outer, checkout), filepath.Join(checkout, NodeModules)
	if len(own) == 0 || isLink(modules) {
		return nil
	}
	if err := makeIgnoredFolder(modules); err != nil {
		return err
	}
	return addLinks(modules, own)
}

// ownPackages returns where in a checkout those entries of a node_modules belong that are links to the project's code.
func (p Project) ownPackages(modules, checkout string) map[string]string {
	own := map[string]string{}
	for _, name := range packagesIn(modules) {
		if entry := filepath.Join(modules, name); isLink(entry) {
			if moved, ok := p.move(entry, checkout); ok {
				own[name] = moved
			}
		}
	}
	return own
}

// packagesIn lists the entries of a node_modules, with those of each scope and of .bin in place of their folder.
func packagesIn(modules string) []string {
	var names []string
	for _, name := range namesIn(modules) {
		if name != ".bin" && !strings.HasPrefix(name, "@") {
			names = append(names, name)
			continue
		}
		for _, inner := range namesIn(filepath.Join(modules, name)) {
			names = append(names, filepath.Join(name, inner))
		}
	}
	return names
}

// addLinks makes those links in a folder whose names are not taken.
func addLinks(folder string, targets map[string]string) error {
	for name, target := range targets {
		link := filepath.Join(folder, name)
		if exists(link) {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(link), 0o777); err != nil {
			return err
		}
		if err := os.Symlink(target, link); err != nil {
			return err
		}
	}
	return nil
}

// makeIgnoredFolder makes a folder that keeps itself out of git's sight, unless there is one of that name.
func makeIgnoredFolder(folder string) error {
	if exists(folder) {
		return nil
	}
	return writeFile(filepath.Join(folder, ".gitignore"), "*\n")
}

func writeFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o666)
}

// namesIn lists a folder. One that cannot be read has no entries.
func namesIn(folder string) []string {
	entries, _ := os.ReadDir(folder)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func isLink(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type() == fs.ModeSymlink
}
