// Package ruby reads tests written for RSpec, Minitest, test-unit and Rails.
package ruby

import (
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// Dialect implements parsed.Dialect.
type Dialect struct{}

// Grammar implements parsed.Dialect.
func (Dialect) Grammar(name string) syntax.Grammar {
	if path.Ext(name) == ".rb" {
		return syntax.Ruby
	}
	return 0
}

// IsTestFile implements parsed.Dialect. The folder counts, since the runners
// look in no other and an ab_test.rb among the models is no test.
func (Dialect) IsTestFile(name string) bool {
	base := path.Base(name)
	if _, inside := testRoot(name); !inside && base != name || path.Ext(name) != ".rb" || isHelperFile(name) {
		return false
	}
	return strs.HasSuffix(base, "_spec.rb", "_test.rb") || strs.HasPrefix(base, "test_", "tc_", "spec_")
}

// Matters implements parsed.Dialect.
func (d Dialect) Matters(source model.Source) bool {
	return d.IsTestFile(source.Path) || isSupport(source.Path)
}

// Supports implements parsed.Dialect.
func (d Dialect) Supports(other, changed string) bool {
	root, _ := testRoot(other)
	return isSupport(other) && !d.IsTestFile(other) && strings.HasPrefix(changed, root)
}

// Discover implements parsed.Dialect.
func (d Dialect) Discover(file *model.File, root *syntax.Node) {
	r := newReader(file, root, d.IsTestFile(file.Path))
	r.declare(root, place{group: &group{}})
	r.finish()
}

// testRoot returns the outermost test folder that a file is in.
func testRoot(name string) (root string, inside bool) {
	folders := strings.Split(path.Dir(name), "/")
	at := slices.IndexFunc(folders, func(folder string) bool { return strs.OneOf(folder, "spec", "specs", "test", "tests") })
	return strings.Join(folders[:at+1], "/") + "/", at >= 0
}

func isHelperFile(name string) bool {
	return strs.OneOf(path.Base(name), "spec_helper.rb", "test_helper.rb", "rails_helper.rb", "helper.rb", "test_helpers.rb")
}

func isSupport(name string) bool {
	root, inside := testRoot(name)
	if !inside || path.Ext(name) != ".rb" {
		return false
	}
	rest := strings.TrimPrefix(name, root)
	return strs.HasPrefix(rest, "support/", "shared", "helpers/", "test_helpers/") || strings.Contains(rest, "/shared_") ||
		strs.HasSuffix(rest, "helper.rb", "helpers.rb", "test_case.rb", "_examples.rb")
}
