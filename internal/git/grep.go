package git

import (
	"context"
	"strings"
)

// FilesHolding returns the paths of the text files in a tree or commit that hold any of the strings.
func (c Checkout) FilesHolding(ctx context.Context, tree Hash, wanted []string) ([]string, error) {
	args := []string{"grep", "--files-with-matches", "--fixed-strings", "--full-name", "--no-color", "-I", "-z"}
	for _, one := range wanted {
		args = append(args, "-e", one)
	}
	output, _, err := c.ask(ctx, append(args, string(tree), "--")...)
	var paths []string
	for _, record := range records(output) {
		paths = append(paths, strings.TrimPrefix(record, string(tree)+":"))
	}
	return paths, err
}
