package terms

import (
	"bytes"
	"context"
	"slices"
	"strings"

	"flow/contract"
	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
)

// IsWithAuthor reports whether a task has an author from whom to keep its held-back checks.
// Until the first freeze they are open to whoever writes them.
func IsWithAuthor(owner *ledger.Task) bool { return owner.ContractSHA != "" || owner.Developed }

// ContractForAuthor returns the text of contract.json as the author may see it.
func ContractForAuthor(owner *ledger.Task, source string) string {
	if !IsWithAuthor(owner) {
		return source
	}
	const leftOut = "It cannot be read, and is left out since it may have held-back checks.\n"
	parsed, err := contract.Parse([]byte(source))
	switch {
	case err != nil && strings.Contains(source, "held_back"):
		return leftOut
	case err != nil, !parsed.HoldsBack():
		return source
	}
	shown, err := parsed.ForAuthor().Marshal()
	if err != nil {
		return leftOut
	}
	return string(shown)
}

// HoldsBack reports whether a task has anything to keep from its author.
func HoldsBack(owner *ledger.Task) bool {
	if !IsWithAuthor(owner) {
		return false
	}
	if owner.ContractSHA != "" {
		return slices.ContainsFunc(owner.Requirements, func(r ledger.Requirement) bool { return r.HeldBack })
	}
	source, _ := text.ReadDocument(owner.Path(ledger.ContractFile)) // one that cannot be read shows nothing
	return bytes.Contains(source, []byte("held_back"))
}

// IsPersonAsking reports whether the caller is known to be a person, who may see what is held back.
func IsPersonAsking(ctx context.Context, p *project.Project) bool {
	caller, err := p.Caller(ctx)
	return err == nil && caller.IsPerson()
}
