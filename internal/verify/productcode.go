package verify

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/hygiene/code"
	"flow/internal/config"
	"flow/internal/diff"
	"flow/internal/git"
	"flow/internal/task"
)

// readProductCode returns the product code that a change touches.
func readProductCode(ctx context.Context, t *task.Session, change Change) (code.Change, error) {
	globs := testFileGlobs(t.Project.Config)
	files := slices.DeleteFunc(slices.Clone(change.Files), func(file git.Change) bool {
		side := file.After
		if side == nil {
			side = file.Before
		}
		return !isProductSource(side.Path, globs) || change.checkFileAt(side.Path) != nil
	})
	if len(files) == 0 {
		return code.Change{}, nil
	}
	blobs, err := t.Project.Main.Blobs(ctx, files.Sides(), hygiene.MaxFileSize)
	if err != nil {
		return code.Change{}, fmt.Errorf("read the changed code: %w", err)
	}
	return code.Read(diff.ForHygiene(files, blobs)), nil
}

func isProductSource(path string, testGlobs []string) bool {
	return code.IsSource(path) && hygiene.IsProductCode(path, testGlobs)
}

// RunsTests reports whether a gate is one of the project's test suites.
func RunsTests(configured config.Gate) bool {
	return configured.Role == config.RoleTests && strings.TrimSpace(configured.Run) != "true" || seemsToRunTests(configured)
}

// gatesThatTest returns the gates that run tests for a change.
func gatesThatTest(settings *config.Config, change Change) []config.Gate {
	return slices.DeleteFunc(slices.Clone(settings.Gates), func(configured config.Gate) bool {
		return !RunsTests(configured) || !change.concerns(configured)
	})
}
