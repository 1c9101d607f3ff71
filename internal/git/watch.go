package git

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
)

// Moment is a reading of the clock of the file system that holds a checkout.
// Whatever is written there afterwards gets that change time or a later one, and
// no program can set a change time back. The zero Moment is before everything.
type Moment struct {
	device, folder uint64 // the file system, and the checkout's own folder in it
	clock          int64
}

// Now returns the zero Moment where it cannot read that clock.
func (c Checkout) Now() Moment {
	private := c.privateDir()
	if private == "" {
		return Moment{}
	}
	probe, err := os.CreateTemp(private, "flow-clock-")
	if err != nil {
		return Moment{}
	}
	_ = probe.Close()
	defer func() { _ = os.Remove(probe.Name()) }()
	return momentOf(probe.Name(), c.Dir)
}

// Watch tells when a snapshot can be spared, at a fraction of the cost of one,
// since nothing that goes into it has been touched. The zero Watch never does.
type Watch struct {
	checkout Checkout
	since    Moment
	seen     sighting
}

// sighting is what a tree was made from.
type sighting struct {
	Tree     Hash            `json:"tree"`
	Ignored  map[string]bool `json:"ignored"` // folders that hold no tracked file, and can hold no new one
	Settings fingerprint     `json:"settings"`
	Files    fingerprint     `json:"files"` // zero until they have been found quiet
}

// fingerprint changes with what it was taken of.
type fingerprint uint64

// Watch vouches for a snapshot that was begun after a moment, as far as it can.
func (c Checkout) Watch(ctx context.Context, tree Hash, since Moment) Watch {
	return c.WatchUsing(ctx, tree, since, func() ([]string, error) { return c.IgnoredPaths(ctx) })
}

// WatchUsing is Watch for a caller that may have asked for IgnoredPaths already, after the moment.
func (c Checkout) WatchUsing(ctx context.Context, tree Hash, since Moment, ignoredPaths func() ([]string, error)) Watch {
	if since == (Moment{}) {
		return Watch{}
	}
	var ignored map[string]bool
	var settings treeSettings
	err := Together(
		func() (err error) { ignored, err = c.ignoredFolders(ctx, ignoredPaths); return err },
		func() (err error) { settings, err = c.snapshotSettings(ctx); return err },
	)
	if err != nil {
		return Watch{}
	}
	if !c.settingsPredate(since, settings) {
		return Watch{}
	}
	return Watch{checkout: c, since: since, seen: sighting{Tree: tree, Ignored: ignored, Settings: settings.sum}}
}

// IgnoredPaths returns the untracked files that git ignores. A folder with nothing else in it ends in a slash, and stands for them.
func (c Checkout) IgnoredPaths(ctx context.Context) ([]string, error) {
	listing, err := c.run(ctx, "-c", "core.fsmonitor=false", "ls-files", "--others", "--ignored", "--exclude-standard", "--directory", "-z")
	return records(listing), err
}

func (c Checkout) ignoredFolders(ctx context.Context, ignoredPaths func() ([]string, error)) (map[string]bool, error) {
	paths, err := ignoredPaths()
	if err != nil {
		return nil, err
	}
	// The listing also has folders in which every file happens to be ignored.
	var folders []string
	for _, path := range paths {
		if folder, found := strings.CutSuffix(path, "/"); found {
			folders = append(folders, folder)
		}
	}
	folders, err = c.Ignored(ctx, folders)
	ignored := map[string]bool{}
	for _, folder := range folders {
		ignored[filepath.Join(c.Dir, folder)] = true
	}
	return ignored, err
}

// IsQuiet reports whether it is certain that no file was written, added, removed
// or renamed since the moment, and that git would read them as it did.
func (w *Watch) IsQuiet(ctx context.Context) bool {
	if w.since == (Moment{}) {
		return false
	}
	var settings treeSettings
	var files fingerprint
	err := Together(
		func() (err error) { settings, err = w.checkout.snapshotSettings(ctx); return err },
		func() (err error) { files, err = survey(w.checkout.Dir, w.seen.Ignored, w.since); return err },
	)
	if err != nil {
		return false
	}
	if settings.sum != w.seen.Settings || w.seen.Files != 0 && files != w.seen.Files {
		return false
	}
	w.seen.Files = files
	return true
}

const sightingName = "flow-seen.json"

// Remember leaves word of the tree for Remembered. Where it cannot, that only costs a snapshot.
func (w *Watch) Remember(ctx context.Context) {
	if w.seen.Files == 0 && !w.IsQuiet(ctx) {
		return
	}
	if content, err := json.Marshal(w.seen); err == nil {
		_ = os.WriteFile(filepath.Join(w.checkout.privateDir(), sightingName), content, 0o666)
	}
}

// Remembered reports whether a watch left word of this tree, and nothing has been touched since.
// Anyone can write that word, so no record may rest on the answer.
func (c Checkout) Remembered(ctx context.Context, tree Hash) bool {
	watch := Watch{checkout: c, since: c.Now()}
	content, err := os.ReadFile(filepath.Join(c.privateDir(), sightingName))
	return err == nil && json.Unmarshal(content, &watch.seen) == nil && watch.seen.Tree == tree && watch.seen.Files != 0 && watch.IsQuiet(ctx)
}
