package shell

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	sh "flow/internal/shell"
)

// maxSearched is how many entries of a folder are tried against find's -name.
const maxSearched = 5000

// narrowingTests keep find from taking every file.
var narrowingTests = []string{"-name", "-iname", "-path", "-regex", "-maxdepth"}

// find takes a match to be some file under the folder that is searched, and names those that it can.
func (c command) find(args []string) {
	for len(args) > 0 && slices.Contains([]string{"-H", "-L", "-P"}, args[0]) { // how it treats links
		args = args[1:]
	}
	end := slices.IndexFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") || arg == "(" || arg == "!" })
	acts := slices.IndexFunc(args, func(arg string) bool { return arg == "-delete" || arg == "-exec" || arg == "-execdir" })
	if acts < 0 {
		return
	}
	roots := args[:end]
	if len(roots) == 0 {
		roots = []string{"."}
	}
	isNarrowed := slices.ContainsFunc(args[end:acts], func(test string) bool { return slices.Contains(narrowingTests, test) })
	for _, root := range roots {
		earlier := len(c.reader.found.Files)
		for _, match := range append(c.matches(root, args[end:acts]), root+"/"+Unknown) {
			c.actOn(match, args[acts:])
		}
		isRead := func(access Access) bool { return access.Use == Read }
		if !isNarrowed && slices.ContainsFunc(c.reader.found.Files[earlier:], isRead) {
			c.walk([]string{root}, nil)
		}
	}
}

func (c command) actOn(match string, actions []string) {
	for i, arg := range actions {
		switch words := actions[i+1:]; arg {
		case "-delete":
			c.use(Delete, match)
		case "-exec", "-execdir":
			if stop := slices.IndexFunc(words, func(word string) bool { return word == ";" || word == "+" }); stop > 0 {
				c.process.Start(sh.Fill(words[:stop], "{}", match))
			}
		}
	}
}

// matches follows a search by one name, and no other.
func (c command) matches(root string, tests []string) (files []string) {
	if i := slices.Index(tests, "-type"); i >= 0 && at(tests, i+1) == "f" {
		tests = slices.Concat(tests[:i], tests[i+2:])
	}
	if len(tests) != 2 || tests[0] != "-name" {
		return nil
	}
	seen := 0
	_ = fs.WalkDir(os.DirFS(Join(c.process.Dir, root)), ".", func(name string, entry fs.DirEntry, err error) error {
		if seen++; seen > maxSearched || len(files) == maxCopied {
			return fs.SkipAll
		}
		if matched, _ := path.Match(tests[1], path.Base(name)); matched && err == nil && !entry.IsDir() {
			files = append(files, root+"/"+name)
		}
		return nil
	})
	return files
}
