package worktree

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestCachesAreOnlyWhatAToolChecksAgainstTheSource(t *testing.T) {
	caches := strings.Fields(`a/__pycache__/a.pyc node_modules/.cache/babel target/CACHEDIR.TAG
		target/debug/.fingerprint/shop target/debug/deps/shop-1f target/debug/shop.d`)
	others := strings.Fields(`.cache/rates.json deps/rates.json node_modules/money/index.js target/debug/shop target/rates.json`)
	dir := t.TempDir()
	for _, name := range slices.Concat(caches, others) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var got []string
	for path := range filesBeyondCaches(dir) {
		got = append(got, filepath.ToSlash(path[len(dir)+1:]))
	}
	if !slices.Equal(got, others) {
		t.Errorf("beyond the caches are %v, want %v", got, others)
	}
}
