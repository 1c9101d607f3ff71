package hygiene

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"flow/hygiene/internal/model"
	"flow/internal/secrets"
)

func secretRule() rule {
	return rule{
		name:        "secret",
		description: "A credential is added, in the tree, in any commit of the change or in its message.",
		severity:    Error,
		check:       checkSecrets,
	}
}

// leak is a secret and the file that it was added to.
type leak struct {
	secrets.Secret
	path string
}

func checkSecrets(c *change) []violation {
	var violations []violation
	reported := map[string]bool{}
	inBase := heldBefore(c.Files)
	for _, found := range leaksIn(c.Files, inBase) {
		reported[found.Digest] = true
		violations = append(violations, found.violation(
			fmt.Sprintf("a secret (%s) is added", found.Kind),
			"Read it from the environment instead, and take it out of every commit. If it is real, revoke it."))
	}
	for _, commit := range c.Commits {
		inParent := heldBefore(commit.Files)
		for _, found := range leaksIn(commit.Files, func(value string) bool { return inBase(value) || inParent(value) }) {
			if !reported[found.Digest] {
				reported[found.Digest] = true
				violations = append(violations, found.violation(
					fmt.Sprintf("commit %.7s adds a secret (%s), which history keeps although it was removed later", commit.ID, found.Kind),
					"Rewrite that commit without it. If it is real, revoke it."))
			}
		}
		violations = append(violations, c.leaksInMessage(commit)...)
	}
	return violations
}

// leaksInMessage objects even to a secret that a file has too, since mending the file leaves the message as it is.
// It also knows the values of secret variables, which a message has no cause to hold.
func (c *change) leaksInMessage(commit Commit) []violation {
	var lines []int
	for range strings.Lines(commit.Message) {
		lines = append(lines, len(lines)+1)
	}
	inMessage := secrets.Find("", commit.Message, lines, func(string) bool { return false })
	if len(inMessage) == 0 {
		for _, known := range c.redactor.Find("", commit.Message) {
			inMessage = append(inMessage, secrets.Secret{Kind: secrets.Kind(known.What), Digest: known.What})
		}
	}
	var violations []violation
	for _, found := range inMessage {
		violations = append(violations, violation{
			message: fmt.Sprintf("the message of commit %.7s holds a secret (%s)", commit.ID, found.Kind),
			remedy:  "Reword it: git commit --amend for the last commit, git rebase -i for an earlier one. If it is real, revoke it.",
			content: []string{found.Digest},
		})
	}
	return violations
}

func (l leak) violation(message, remedy string) violation {
	return violation{at: model.Position{Path: l.path, Line: l.Line}, message: message, remedy: remedy, content: []string{l.Digest}}
}

func leaksIn(files []File, isOld func(value string) bool) []leak {
	var leaks []leak
	for _, file := range files {
		if file.After == nil || file.After.Kind != Regular {
			continue
		}
		path := file.After.Path
		if kind, isStore := secrets.KindOfFile(path); isStore && file.After.Size > 0 {
			digest := file.After.digest()
			if !slices.ContainsFunc(files, func(other File) bool { return other.Before.digest() == digest }) {
				leaks = append(leaks, leak{secrets.Secret{Kind: kind, Digest: digest}, path})
			}
			continue
		}
		file = file.withSifted()
		var added []int
		for _, line := range file.addedLines() {
			added = append(added, line.number)
		}
		for _, secret := range secrets.Find(path, file.After.text(), added, isOld) {
			leaks = append(leaks, leak{secret, path})
		}
	}
	return leaks
}

// heldBefore returns a test for a value that the files already held, and so only moved.
func heldBefore(files []File) func(value string) bool {
	old := sync.OnceValue(func() string {
		var all strings.Builder
		for _, file := range files {
			all.WriteString(secrets.Compact(file.withSifted().Before.text()) + "\n")
		}
		return all.String()
	})
	return func(value string) bool { return strings.Contains(old(), value) }
}

// maskSecrets makes a source line safe to quote, whether or not the rule is on.
func (c *change) maskSecrets(path, line string) string {
	var sources []string
	for _, file := range c.byPath[path] {
		sources = append(sources, c.textOf(file.Before), c.textOf(file.After))
	}
	for i := range c.Unchanged {
		if c.Unchanged[i].Path == path {
			sources = append(sources, c.textOf(&c.Unchanged[i]))
		}
	}
	return c.redactor.Output(secrets.Mask(path, line, sources...))
}
