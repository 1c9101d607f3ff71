package hygiene

import (
	"path"
	"slices"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/rust"
	"flow/hygiene/internal/settings"
)

// isOffByDefault reports whether a skip happens only without a feature that its crate turns on by default.
func (c *change) isOffByDefault(skip model.Skip) bool {
	missing := rust.MissingFeatures(skip.When)
	if len(missing) == 0 {
		return false
	}
	defaults := settings.DefaultFeatures(c.cargoManifestOf(skip.Position.Path).text())
	return slices.ContainsFunc(missing, func(feature string) bool { return slices.Contains(defaults, feature) })
}

// cargoManifestOf returns the nearest Cargo.toml above a file as the change leaves it, or nil.
func (c *change) cargoManifestOf(name string) *Version {
	for _, manifest := range cargoManifestsAbove(name) {
		for _, file := range c.byPath[manifest] {
			if file.After != nil && file.After.Path == manifest {
				return file.After
			}
		}
		if at := slices.IndexFunc(c.Unchanged, func(v Version) bool { return v.Path == manifest }); at >= 0 {
			return &c.Unchanged[at]
		}
	}
	return nil
}

// cargoManifestsAbove lists where the manifest of a Rust file may be, the nearest place first.
func cargoManifestsAbove(name string) []string {
	if path.Ext(name) != ".rs" {
		return nil
	}
	var manifests []string
	for ; name != path.Dir(name); name = path.Dir(name) {
		manifests = append(manifests, path.Join(path.Dir(name), settings.CargoManifest))
	}
	return manifests
}
