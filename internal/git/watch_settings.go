package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"hash/fnv"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// treeSettings is what decides a linked worktree's tree from outside it:
// the config, the index, a merge under way, and the rules that ignore or convert files.
type treeSettings struct {
	sum   fingerprint
	files []string // that they are read from, or would be if they existed
}

func (c Checkout) snapshotSettings(ctx context.Context) (treeSettings, error) {
	listing, err := c.run(ctx, "config", "--list", "--show-origin", "-z")
	if err != nil {
		return treeSettings{}, err
	}
	private, home := c.privateDir(), c.env.Get("HOME")
	shared := filepath.Join(pointedAt(filepath.Join(private, "commondir"), ""), "info")
	personal := filepath.Join(cmp.Or(c.env.Get("XDG_CONFIG_HOME"), filepath.Join(home, ".config")), "git")
	files := []string{
		filepath.Join(private, "index"), filepath.Join(private, "MERGE_HEAD"), filepath.Join(private, "info", "sparse-checkout"),
		filepath.Join(shared, "exclude"), filepath.Join(shared, "attributes"),
		filepath.Join(personal, "ignore"), filepath.Join(personal, "attributes"),
	}
	var configFiles []string
	for entry := range slices.Chunk(records(listing), 2) {
		origin, setting := entry[0], entry[len(entry)-1]
		if file, found := strings.CutPrefix(origin, "file:"); found {
			if !filepath.IsAbs(file) {
				file = filepath.Join(c.Dir, file)
			}
			configFiles = append(configFiles, file)
		}
		if key, file, _ := strings.Cut(setting, "\n"); key == "core.excludesfile" || key == "core.attributesfile" {
			file = strings.Replace(file, "~/", home+"/", 1)
			if !filepath.IsAbs(file) {
				return treeSettings{}, fmt.Errorf("only git can say where %s is", file)
			}
			files = append(files, file)
		}
	}

	sum := fnv.New64a()
	fmt.Fprint(sum, listing)
	for _, file := range files {
		content, err := os.ReadFile(file)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return treeSettings{}, err
		}
		fmt.Fprintln(sum, len(content), crc32.ChecksumIEEE(content))
	}
	return treeSettings{sum: fingerprint(sum.Sum64()), files: append(files, slices.Compact(configFiles)...)}, nil
}

// settingsPredate reports whether none of the settings' files was written or removed since a moment.
// Only then are they the settings under which a snapshot begun at that moment was taken.
func (c Checkout) settingsPredate(moment Moment, settings treeSettings) bool {
	private := c.privateDir()
	for _, file := range settings.files {
		// A removal shows in the folder's time, except in the private one, which reading the clock changes.
		if !exists(file) && filepath.Dir(file) != private {
			file = filepath.Dir(file)
		}
		if changedSince(moment, file) {
			return false
		}
	}
	return exists(filepath.Join(private, "index"))
}
