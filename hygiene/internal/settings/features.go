package settings

import (
	"fmt"
	"path"
	"slices"

	"flow/hygiene/internal/model"
)

// CargoManifest is the name of the file that sets up a Rust crate.
const CargoManifest = "Cargo.toml"

// DefaultFeatures lists the features of a crate that a plain cargo test turns on.
func DefaultFeatures(manifest string) []string {
	return enabledByDefault(featuresOf(manifest))
}

// featuresOf returns a manifest's table of features, which is empty if it does not parse.
func featuresOf(manifest string) *node {
	root, err := parseTOML(manifest)
	if err != nil {
		return &node{}
	}
	return root.get("features")
}

func enabledByDefault(features *node) []string {
	enabled := []string{"default"}
	for i := 0; i < len(enabled); i++ {
		for _, name := range features.get(enabled[i]).values() {
			if !slices.Contains(enabled, name) {
				enabled = append(enabled, name)
			}
		}
	}
	return enabled[1:]
}

// lostFeatures reports each feature that a crate still has and no longer turns on by default.
// A test may go behind a default feature, so this is where it would stop running.
func lostFeatures(edit Edit) []Loss {
	if edit.Before == nil || edit.After == nil || path.Base(edit.After.Path) != CargoManifest {
		return nil
	}
	before, after := featuresOf(edit.Before.Text), featuresOf(edit.After.Text)
	had, have := enabledByDefault(before), enabledByDefault(after)
	var losses []Loss
	for _, feature := range after.children {
		if slices.Contains(had, feature.key) && !slices.Contains(have, feature.key) {
			losses = append(losses, Loss{
				Message: fmt.Sprintf("the feature %s is no longer a default, so cargo test leaves out its code and tests", feature.key),
				After:   model.Position{Path: edit.After.Path, Line: feature.line},
			})
		}
	}
	return losses
}
