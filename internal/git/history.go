package git

import (
	"context"
	"fmt"
	"strings"
	"time"
)

// Revision is what a path held from some commit on.
type Revision struct {
	Object    Hash      // empty where the commit removed it
	Committed time.Time // to the second
}

// Revisions returns the changes of a path along the first parents of tip, oldest first.
// A change that was merged in therefore dates from the merge.
func (c Checkout) Revisions(ctx context.Context, tip Hash, path string) ([]Revision, error) {
	output, err := c.run(ctx, "rev-list", "--first-parent", "--reverse", "--timestamp", string(tip), "--", path)
	if err != nil {
		return nil, err
	}
	var revisions []Revision
	for line := range strings.Lines(output) {
		var seconds int64
		var commit Hash
		if _, err := fmt.Sscan(line, &seconds, &commit); err != nil {
			return nil, fmt.Errorf("read the history of %s: %w", path, err)
		}
		object, err := c.ObjectAt(ctx, commit, path)
		if err != nil {
			return nil, err
		}
		revisions = append(revisions, Revision{Object: object, Committed: time.Unix(seconds, 0)})
	}
	return revisions, nil
}
