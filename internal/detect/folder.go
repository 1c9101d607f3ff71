package detect

import (
	"encoding/json"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/pelletier/go-toml/v2"

	"flow/internal/text"
)

// top is the folder that holds all others.
const top = "."

// maxFileSize is the size past which a file is no settings file, and is not read.
const maxFileSize = 2 << 20

// tree is a repository's files.
type tree struct {
	content   fs.FS
	paths     []string            // sorted
	names     map[string][]string // of the files in each folder
	texts     map[string]string   // the files read so far
	packages  map[string]*nodePackage
	malformed map[string]error // the files that did not parse
}

func newTree(content fs.FS, paths []string) *tree {
	t := &tree{
		content: content, paths: slices.Compact(slices.Sorted(slices.Values(paths))),
		names: map[string][]string{}, texts: map[string]string{}, packages: map[string]*nodePackage{},
		malformed: map[string]error{},
	}
	for _, file := range t.paths {
		t.names[path.Dir(file)] = append(t.names[path.Dir(file)], path.Base(file))
	}
	return t
}

// text returns a file's content. One that cannot be read is empty, since a proposal is only a starting point.
func (t *tree) text(file string) string {
	content, known := t.texts[file]
	if known {
		return content
	}
	if info, err := fs.Stat(t.content, file); err == nil && info.Mode().IsRegular() && info.Size() <= maxFileSize {
		raw, _ := fs.ReadFile(t.content, file)
		content = string(text.Normalize(raw))
	}
	t.texts[file] = content
	return content
}

// folder is one folder of a tree. Its methods take names from the folder, and return paths from the top.
type folder struct {
	*tree
	dir string
}

func (f folder) at(dir string) folder { return folder{f.tree, path.Join(f.dir, dir)} }

// holds reports whether a path is the folder or lies in it, at any depth.
func (f folder) holds(file string) bool {
	return f.dir == top || file == f.dir || strings.HasPrefix(file, f.dir+"/")
}

// relative returns a path that the folder holds, as seen from there.
func (f folder) relative(file string) string {
	if file == f.dir {
		return top
	}
	return strings.TrimPrefix(file, f.dir+"/")
}

// files returns those at any depth.
func (f folder) files() []string {
	if f.dir == top {
		return f.paths
	}
	first, _ := slices.BinarySearch(f.paths, f.dir+"/")
	end, _ := slices.BinarySearch(f.paths, f.dir+"0") // the character after the slash
	return f.paths[first:end]
}

// find lists the files that match any of the globs, which spaces separate, in the globs' order.
func (f folder) find(globs string) []string {
	var found []string
	for glob := range strings.FieldsSeq(globs) {
		if strings.Contains(glob, "/") {
			found = append(found, filter(f.files(), func(file string) bool { return matches(glob, f.relative(file)) })...)
			continue
		}
		for _, name := range f.names[f.dir] {
			if matches(glob, name) {
				found = append(found, path.Join(f.dir, name))
			}
		}
	}
	return found
}

func matches(glob, name string) bool { return doublestar.MatchUnvalidated(glob, name) }

func (f folder) has(globs string) bool { return len(f.find(globs)) > 0 }

// hasFile is has for a name that is no glob.
func (f folder) hasFile(name string) bool {
	_, found := slices.BinarySearch(f.paths, path.Join(f.dir, name))
	return found
}

// read joins the text of the files that match.
func (f folder) read(globs string) string { return f.join(f.find(globs)) }

// readFirst returns the text of the first file that matches.
func (f folder) readFirst(globs string) string {
	found := f.find(globs)
	return f.join(found[:min(len(found), 1)])
}

func (t *tree) join(files []string) string {
	var joined strings.Builder
	for _, file := range files {
		joined.WriteString(t.text(file) + "\n")
	}
	return joined.String()
}

// readJSON fills in what it can of a value, from JSON that may have comments and trailing commas.
func (f folder) readJSON(name string, value any) {
	const quoted = `("(?:[^"\\]|\\.)*")`
	source := f.read(name)
	if !json.Valid([]byte(source)) {
		source = regexp.MustCompile(quoted+`|//.*|(?s:/\*.*?\*/)`).ReplaceAllString(source, "$1")
		source = regexp.MustCompile(quoted+`|,(\s*[}\]])`).ReplaceAllString(source, "$1$2")
	}
	err := json.Unmarshal([]byte(source), value)
	if _, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax && source != "" { // a field of another type does not spoil a guess
		f.malformed[path.Join(f.dir, name)] = err
	}
}

// table is a TOML table. It is nil where there is none.
type table map[string]any

func (f folder) readTOML(name string) table {
	var document map[string]any
	if err := toml.Unmarshal([]byte(f.read(name)), &document); err != nil {
		f.malformed[path.Join(f.dir, name)] = err
	}
	return document
}

// in returns the table under some dotted keys.
func (t table) in(keys string) table {
	for key := range strings.SplitSeq(keys, ".") {
		t, _ = t[key].(map[string]any)
	}
	return t
}

// list returns the strings of an array, or the words of a string.
func (t table) list(key string) []string {
	if words, isText := t[key].(string); isText {
		return strings.Fields(words)
	}
	items, _ := t[key].([]any)
	var found []string
	for _, item := range items {
		if word, isText := item.(string); isText {
			found = append(found, word)
		}
	}
	return found
}

// within returns the scope of some paths or globs, each with all that lies under it.
func (f folder) within(globs ...string) scope {
	return func(file string) bool {
		return f.holds(file) && slices.ContainsFunc(globs, func(glob string) bool {
			glob = path.Clean(glob)
			return glob == top || matches(glob, f.relative(file)) || matches(glob+"/**", f.relative(file))
		})
	}
}

// lists reports whether a workspace's globs name a folder. One that starts with ! takes folders out.
func (f folder) lists(globs []string, dir string) bool {
	listed := false
	for _, glob := range globs {
		glob, negated := strings.CutPrefix(glob, "!")
		if f.holds(dir) && matches(path.Clean(glob), f.relative(dir)) {
			if negated {
				return false
			}
			listed = true
		}
	}
	return listed
}

// nearest returns the first folder, from this one up, that is a wanted one.
func (f folder) nearest(wanted func(folder) bool) (_ folder, found bool) {
	for !wanted(f) {
		if f.dir == top || !fs.ValidPath(f.dir) {
			return f, false
		}
		f = f.at("..")
	}
	return f, true
}

// launcher prefers the project's own script to an installed tool.
func (f folder) launcher(script, tool string) string {
	info, err := fs.Stat(f.content, path.Join(f.dir, script))
	switch {
	case err != nil || !f.hasFile(script):
		return tool
	case info.Mode()&0o100 == 0:
		return "sh ./" + script
	default:
		return "./" + script
	}
}
