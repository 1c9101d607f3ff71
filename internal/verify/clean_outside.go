package verify

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/internal/git"
	"flow/internal/searchpath"
	"flow/internal/text"
)

// outsidePaths is what the task's code, manifests and links newly name outside the checkout.
type outsidePaths struct {
	written []string // absolute paths, as they are written
	naming  []string // the files that they are written in
	inHome  []string // files under HOME, whose paths the code builds
}

// findOutsidePaths reads the changed files for paths that lead out of the checkout.
func (c *cleanRun) findOutsidePaths(ctx context.Context, outside searchpath.Outside) error {
	changes := c.run.change.Files
	blobs, err := c.run.session.Project.Main.Blobs(ctx, changes.Sides(), hygiene.MaxFileSize)
	if err != nil {
		return fmt.Errorf("read the changed files: %w", err)
	}
	for _, file := range changes {
		if file.After == nil || slices.Contains([]string{".md", ".rst"}, path.Ext(file.After.Path)) {
			continue
		}
		name, before, after := file.After.Path, "", string(blobs[file.After.Hash].Content)
		if file.Before != nil {
			before = string(blobs[file.Before.Hash].Content)
		}
		written, err := c.unknownToBase(ctx, notIn(outside.PathsIn(before, path.Dir(name)), outside.PathsIn(after, path.Dir(name))))
		if err != nil {
			return err
		}
		inHome := notIn(outside.NewInHome(before), outside.NewInHome(after))
		if found := slices.Concat(written, inHome); len(found) > 0 {
			c.doubts = append(c.doubts, name+" names "+text.List(found))
		}
		// A relative path leads elsewhere from the scratch checkout as it is.
		written = slices.DeleteFunc(written, func(name string) bool { return !filepath.IsAbs(name) })
		if len(written) > 0 {
			c.outside.naming = append(c.outside.naming, name)
		}
		c.outside.written = append(c.outside.written, written...)
		c.outside.inHome = append(c.outside.inHome, inHome...)
	}
	return nil
}

// unknownToBase returns the paths that no file of the base holds. The others are the project's own way of working.
func (c *cleanRun) unknownToBase(ctx context.Context, paths []string) (unknown []string, err error) {
	for _, name := range paths {
		holders, err := c.run.session.Project.Main.FilesHolding(ctx, c.run.change.Fork, []string{name})
		if err != nil {
			return nil, fmt.Errorf("find what names %s: %w", name, err)
		}
		if len(holders) == 0 {
			unknown = append(unknown, name)
		}
	}
	return unknown, nil
}

func notIn(old, now []string) []string {
	return slices.DeleteFunc(now, func(name string) bool { return slices.Contains(old, name) })
}

// withoutOutsidePaths returns the task's tree with each written path led into an empty folder.
// Code that only writes there still works, and code that needs what was there does not.
func (c *cleanRun) withoutOutsidePaths(ctx context.Context, empty string) (git.Hash, error) {
	var entries []git.Entry
	for _, file := range c.run.change.Files {
		if file.After != nil && slices.Contains(c.outside.naming, file.After.Path) {
			entries = append(entries, *file.After)
		}
	}
	words := regexp.MustCompile(`[\pL\d/._+@-]+`)
	return c.rewrite(ctx, entries, func(_ string, content []byte) []byte {
		return words.ReplaceAllFunc(content, func(word []byte) []byte {
			written := strings.TrimRight(string(word), "/.")
			if !slices.Contains(c.outside.written, written) {
				return word
			}
			return append([]byte(filepath.Join(empty, filepath.Base(written))), word[len(written):]...)
		})
	})
}
