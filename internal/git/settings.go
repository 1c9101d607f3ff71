package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Settings is git's config as one checkout has it.
type Settings struct {
	Keys  []string // in the case in which git lists them
	Files []string // that they come from, that they include, and that list ignored paths or attributes
}

// Settings reads the checkout's config.
func (c Checkout) Settings(ctx context.Context) (Settings, error) {
	listing, err := c.run(ctx, "config", "--list", "--show-origin", "-z")
	if err != nil {
		return Settings{}, err
	}
	var settings Settings
	add := func(from, file string) string {
		if rest, found := strings.CutPrefix(file, "~/"); found {
			file = filepath.Join(c.env.Get("HOME"), rest)
		} else if !filepath.IsAbs(file) {
			file = filepath.Join(from, file)
		}
		if !slices.Contains(settings.Files, file) {
			settings.Files = append(settings.Files, file)
		}
		return file
	}
	for entry := range slices.Chunk(records(listing), 2) {
		key, value, _ := strings.Cut(entry[len(entry)-1], "\n")
		settings.Keys = append(settings.Keys, key)
		origin, inFile := strings.CutPrefix(entry[0], "file:")
		if !inFile {
			continue
		}
		origin = add(c.Dir, origin)
		isInclude := strings.HasPrefix(key, "include") && strings.HasSuffix(key, ".path")
		if value != "" && (isInclude || key == "core.excludesfile" || key == "core.attributesfile") {
			add(filepath.Dir(origin), value)
		}
	}
	return settings, nil
}

// PersonalSettings returns the file and the folder in which git looks for a user's settings, whether or not they exist.
func (c Checkout) PersonalSettings() (file, folder string) {
	home := c.env.Get("HOME")
	return cmp.Or(c.env.Get("GIT_CONFIG_GLOBAL"), filepath.Join(home, ".gitconfig")),
		filepath.Join(cmp.Or(c.env.Get("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
}

// IsOwn reports whether the git folder belongs to the user who runs flow.
func (r *Repo) IsOwn() bool { return isOwn(r.CommonDir) }

// LinkedDirs returns the folders of the linked worktrees. It starts no git, which trips over one that is half added.
func (r *Repo) LinkedDirs() []string {
	records := filepath.Join(r.CommonDir, "worktrees")
	entries, _ := os.ReadDir(records) // there may be none
	var dirs []string
	for _, entry := range entries {
		if link := pointedAt(filepath.Join(records, entry.Name(), "gitdir"), ""); link != "" {
			dirs = append(dirs, filepath.Dir(link))
		}
	}
	return dirs
}
