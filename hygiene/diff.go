package hygiene

// MaxFileSize is the largest file, in bytes, whose content the rules read. Version.Sift takes a larger one.
const MaxFileSize = 4 << 20

// Diff is a change to judge: the files that differ and the commits that made them so.
type Diff struct {
	Files   []File
	Commits []Commit
	// Unchanged is optional: the files that Neighbours picks. They are not
	// judged. They show the rules the helpers and tables that changed tests
	// use, and the users of changed ones.
	Unchanged []Version
	// Paths is optional: those of all files after the change. They show what a setting leaves out.
	Paths []string
}

// File is one changed file. Before is nil when it was added and After when it
// was deleted; their paths differ when git saw a rename.
type File struct {
	Before, After *Version
}

// Version is a file on one side of a diff.
type Version struct {
	// Path is relative to the repository's root, with forward slashes.
	Path string
	Kind FileKind
	// Content is nil when Size exceeds MaxFileSize, and for submodules.
	Content []byte
	Size    int64

	sifted []byte // what Sift has kept of one that is too large
}

// FileKind says what a path holds.
type FileKind int

// The kinds of entry in a git tree.
const (
	Regular FileKind = iota
	Symlink
	Submodule
)

// Commit is one commit of the change.
type Commit struct {
	ID, Message string
	Merge       bool
	// Files is optional: what the commit changed. History keeps a secret that a
	// later commit removes, so some rules read these too.
	Files []File
}

// paths lists the one or two paths that the change touches.
func (f File) paths() []string {
	var paths []string
	if f.Before != nil {
		paths = append(paths, f.Before.Path)
	}
	if f.After != nil && (f.Before == nil || f.After.Path != f.Before.Path) {
		paths = append(paths, f.After.Path)
	}
	return paths
}
