package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// StoreAll is Store for many blobs, in one process.
func (c Checkout) StoreAll(ctx context.Context, contents [][]byte) ([]Hash, error) {
	folder, err := os.MkdirTemp("", "flow-blobs-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	var paths strings.Builder
	for i, content := range contents {
		path := filepath.Join(folder, strconv.Itoa(i))
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return nil, err
		}
		fmt.Fprintln(&paths, path)
	}
	output, err := c.feed(ctx, paths.String(), "hash-object", "-w", "--no-filters", "--stdin-paths")
	var hashes []Hash
	for hash := range strings.FieldsSeq(output) {
		hashes = append(hashes, Hash(hash))
	}
	return hashes, err
}
