package hygiene

import "flow/hygiene/internal/strs"

// IsProductCode reports whether a path holds what the tests are about, rather than tests and their helpers,
// other people's code, examples or documentation. The paths that match one of testGlobs belong to the tests too.
func IsProductCode(path string, testGlobs []string) bool {
	_, listed := firstCovering(testGlobs, path)
	aside := strs.InFolder(path, "vendor", "third_party", "node_modules", "docs", "doc", "examples", "_examples",
		"benches", "benchmark", "benchmarks", "fuzz", "fuzzer", "migrations", "testutil", "testutils", ".github", ".flow")
	return !listed && !aside && !belongsToTests(path)
}
