package gitview

import (
	"io/fs"
	"strings"

	"flow/internal/git"
)

// This file reads refs from a folder that the program can write. It starts no git there, which would obey that folder's config.

const (
	packedRefs         = "packed-refs"
	heads              = "refs/heads"
	stash      git.Ref = "refs/stash"
)

func logOf(ref git.Ref) string { return "logs/" + string(ref) }

// read returns a plain file's content, or nothing.
func read(folder fs.FS, name string) []byte {
	if info, err := fs.Stat(folder, name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	content, _ := fs.ReadFile(folder, name)
	return content
}

// hashIn returns the commit that a file names, or "".
func hashIn(folder fs.FS, name git.Ref) git.Hash {
	hash := git.Hash(strings.TrimSpace(string(read(folder, string(name)))))
	if !hash.IsFull() {
		return ""
	}
	return hash
}

// tipIn returns a branch's commit, whether it has a file of its own or is packed.
func tipIn(folder fs.FS, branch git.Ref) git.Hash {
	if tip := hashIn(folder, branch); tip != "" {
		return tip
	}
	return packedBranches(read(folder, packedRefs))[branch]
}

// packedBranches returns the branches in a file of packed refs.
func packedBranches(content []byte) map[git.Ref]git.Hash {
	tips := map[git.Ref]git.Hash{}
	for line := range strings.Lines(string(content)) {
		hash, name, _ := strings.Cut(strings.TrimSpace(line), " ")
		if strings.HasPrefix(name, heads+"/") && git.Hash(hash).IsFull() {
			tips[git.Ref(name)] = git.Hash(hash)
		}
	}
	return tips
}

// branchesIn returns all the branches in a git folder. A pinned one has no commit.
func branchesIn(folder fs.FS) map[git.Ref]git.Hash {
	tips := packedBranches(read(folder, packedRefs))
	_ = fs.WalkDir(folder, heads, func(name string, entry fs.DirEntry, err error) error { // it returns no error
		if err == nil && !entry.IsDir() && !strings.HasSuffix(name, ".lock") {
			tips[git.Ref(name)] = hashIn(folder, git.Ref(name))
		}
		return nil
	})
	return tips
}
