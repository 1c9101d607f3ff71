package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Version returns git's version, with an error if flow needs a newer one.
func (c Checkout) Version(ctx context.Context) (string, error) {
	output, err := c.run(ctx, "version")
	version := strings.TrimPrefix(output, "git version ")
	var major, minor int
	if _, unread := fmt.Sscanf(version, "%d.%d", &major, &minor); unread == nil && slices.Compare([]int{major, minor}, []int{2, 38}) < 0 {
		return version, fmt.Errorf("git is at version %s, and flow needs 2.38 or newer", version)
	}
	return version, err
}

// Committer returns the name and address that git would commit under, or "" if it knows none.
func (c Checkout) Committer(ctx context.Context) (string, error) {
	ident, err := c.run(ctx, "var", "GIT_COMMITTER_IDENT")
	if _, refused := errors.AsType[*exitError](err); refused {
		return "", nil
	}
	return ident[:strings.LastIndexByte(ident, '>')+1], err
}
