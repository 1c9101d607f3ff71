package shell

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxCopied is how many files of a copied folder are told one by one.
const maxCopied = 500

// transfer covers the programs that take sources and a destination.
func (c command) transfer(program string, o Options) {
	sources, destination := o.Operands, at(o.Values("-t", "--target-directory"), 0)
	into := destination != ""
	switch last := len(sources) - 1; {
	case program == "install" && o.Has("-d", "--directory"):
		c.use(MakeFolder, sources...)
		return
	case into:
	case program == "ln" && last == 0:
		destination, into = ".", true
	case last < 1:
		return
	default:
		sources, destination = sources[:last], sources[last]
		into = !o.Has("-T", "--no-target-directory") && (last > 1 || c.isFolder(destination))
	}
	for _, source := range sources {
		target := destination
		if into {
			target += "/" + filepath.Base(source)
		}
		switch program {
		case "ln":
			c.use(Write, target)
			continue
		case "mv":
			c.use(Delete, source)
		default:
			c.use(Read, source)
			if program == "cp" {
				c.walk([]string{source}, nil)
			}
		}
		c.fill(target, source)
	}
}

// isFolder counts those that the line itself makes.
func (c command) isFolder(path string) bool {
	full := Join(c.process.Dir, path)
	for _, earlier := range c.reader.found.Files {
		if earlier.Use == MakeFolder && filepath.Clean(earlier.Path) == filepath.Clean(full) {
			return true
		}
	}
	info, err := os.Stat(full)
	return strings.HasSuffix(path, "/") || err == nil && info.IsDir()
}

// fill notes the files that appear at target when source is put there.
func (c command) fill(target, source string) {
	if !c.isFolder(source) {
		c.use(Write, target)
		return
	}
	c.use(MakeFolder, target)
	seen := 0
	_ = fs.WalkDir(os.DirFS(Join(c.process.Dir, source)), ".", func(name string, entry fs.DirEntry, err error) error {
		if seen++; seen > maxCopied {
			return fs.SkipAll
		}
		if err == nil && !entry.IsDir() { // what cannot be listed cannot be copied
			c.use(Write, target+"/"+name)
		}
		return nil
	})
}

// contentsOf spells out that, for rsync, a source with a last slash means what is in it.
func contentsOf(operands []string) []string {
	operands = slices.Clone(operands)
	for i := range len(operands) - 1 {
		if strings.HasSuffix(operands[i], "/") {
			operands[i] += "."
		}
	}
	return operands
}
