package git

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
)

// BranchMove is one entry of a branch's reflog.
type BranchMove struct {
	From, To Hash
	Reason   string // such as "commit (amend): Fix the total"
}

// MovesOf returns how a branch has moved in this clone, oldest first, without starting git.
// It returns none where git keeps no reflog as a file.
func (r *Repo) MovesOf(branch Branch) []BranchMove {
	log, _ := os.ReadFile(filepath.Join(r.CommonDir, "logs", filepath.FromSlash(string(branch.Ref()))))
	return ParseMoves(log)
}

// ParseMoves reads the file of a reflog.
func ParseMoves(log []byte) []BranchMove {
	var moves []BranchMove
	for line := range strings.Lines(string(log)) {
		header, reason, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if fields := strings.Fields(header); len(fields) > 2 {
			moves = append(moves, BranchMove{From: Hash(fields[0]), To: Hash(fields[1]), Reason: reason})
		}
	}
	return moves
}

// Repeat makes a move that was made in a copy of the refs, wherever the ref is now, and logs its reason.
func (r *Repo) Repeat(ctx context.Context, ref Ref, move BranchMove) error {
	_, err := r.run(ctx, "update-ref", "--create-reflog", "-m", cmp.Or(move.Reason, "moved"), "--", string(ref), string(move.To))
	return err
}
