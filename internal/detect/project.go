package detect

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The names of folders that hold no part of the product.
const (
	vendorFolders = "vendor vendored _vendor third_party third-party thirdparty 3rdparty node_modules bower_components " +
		"site-packages venv pods testdata test-data test_data fixture fixtures __fixtures__ test-fixtures test_fixtures"
	// sampleWords also count as a name's first or last word, as in template-react and js-examples.
	sampleWords = "example examples sample samples template templates skeleton boilerplate fixtures"
	testFolders = "test tests spec specs __tests__"

	// sideFolders get no gates, but tests in them are named.
	sideFolders = "doc docs demo demos playground playgrounds dist build target external"
	// groupFolders hold parts of the product, whatever those are called.
	groupFolders = "packages apps services libs crates modules"
)

// project is a folder that holds one kind of project.
type project struct {
	folder
	kind     kind
	manifest string
	folders  map[string]bool // of all projects of its kind, with those that are set aside

	remarks    map[step]string // on a command that was left out, or on what one needs
	pythonPath string
}

// projects returns those of a kind that are part of the product, outer ones first.
func (t *tree) projects(k kind) []*project {
	dirs := []string{top}
	for dir := range t.names {
		first, _, _ := strings.Cut(dir, "/") // it may hold nothing but folders
		dirs = append(dirs, dir, first)
	}
	slices.SortFunc(dirs, func(a, b string) int { return cmp.Or(depthOf(a)-depthOf(b), strings.Compare(a, b)) })

	folders := map[string]bool{}
	var found []*project
	for _, dir := range slices.Compact(dirs) {
		f := folder{t, dir}
		markers := filter(f.find(k.manifests), t.exists)
		if len(markers) == 0 && depthOf(dir) <= 1 && !folders[top] {
			markers = filter(f.find(k.loose), func(file string) bool { return !f.hasManifestAbove(file, k) })
		}
		isAmongTests := !k.amongTests && anyOf(strings.Split(strings.ToLower(dir), "/"), testFolders)
		if len(markers) == 0 || k.fallback && dir != top {
			continue
		}
		// Where tests need no manifest, one among them is their data, or a list of what they need.
		folders[dir] = !isAmongTests || k.loose == ""
		if !isAmongTests && !t.isAside(dir, sideFolders) && fitsConfig(dir) {
			found = append(found, &project{folder: f, kind: k, manifest: markers[0], folders: folders, remarks: map[step]string{}})
		}
	}
	return found
}

func (t *tree) exists(file string) bool {
	_, err := fs.Stat(t.content, file)
	return err == nil
}

// hasManifestAbove reports whether a file belongs to a project of a kind, other than its folder of tests.
func (f folder) hasManifestAbove(file string, k kind) bool {
	_, found := folder{f.tree, path.Dir(file)}.nearest(func(above folder) bool {
		return above.has(k.manifests) && !oneOf(path.Base(above.dir), testFolders)
	})
	return found
}

func depthOf(dir string) int {
	if dir == top {
		return 0
	}
	return 1 + strings.Count(dir, "/")
}

// isAside reports whether a folder lies in one that is hidden, vendored, a sample or one of some others.
func (t *tree) isAside(dir, others string) bool {
	for ; dir != top; dir = path.Dir(dir) {
		name := strings.ToLower(path.Base(dir))
		if strings.HasPrefix(name, ".") || oneOf(name, vendorFolders) || strings.Contains(name, "{{") {
			return true
		}
		words := strings.Split(strings.ReplaceAll(strings.Trim(name, "_"), "_", "-"), "-")
		isSample := oneOf(name, others) || anyOf([]string{words[0], words[len(words)-1]}, sampleWords)
		isProject := func(k kind) bool { return folder{t, dir}.has(k.manifests) }
		if isSample && (!oneOf(path.Base(path.Dir(dir)), groupFolders) || !slices.ContainsFunc(kinds(), isProject)) {
			return true
		}
	}
	return false
}

// fitsConfig reports whether a folder's name can be a gate's dir.
func fitsConfig(dir string) bool {
	return utf8.ValidString(dir) && !strings.ContainsFunc(dir, unicode.IsControl) && !strings.ContainsAny(dir, `\:`) &&
		!strings.HasPrefix(dir, "~") && strings.TrimSpace(dir) == dir
}

// ownerOf returns the folder of the nearest project of this kind that holds a file, or "".
func (p *project) ownerOf(file string) string {
	dir := path.Dir(file)
	for !p.folders[dir] {
		if dir == top {
			return ""
		}
		dir = path.Dir(dir)
	}
	return dir
}

// owns reports whether a file is the project's, and not that of another inside it.
func (p *project) owns(file string) bool { return p.holds(file) && p.ownerOf(file) == p.dir }

// withMembers returns the scope of the projects in some folders.
func (p *project) withMembers(dirs []string) scope {
	return func(file string) bool { return slices.Contains(dirs, p.ownerOf(file)) }
}

// inner returns the folders of the projects of this kind inside it, sorted.
func (p *project) inner() []string {
	return filter(slices.Sorted(maps.Keys(p.folders)), func(dir string) bool { return p.folders[dir] && dir != p.dir && p.holds(dir) })
}

// tests returns the files of tests in its language, with those of the projects inside it.
func (p *project) tests() []string {
	return filter(p.files(), func(file string) bool { return p.kind.isWrittenIn(file) && p.isTest(file) })
}

// ifTested returns a command that runs tests, or "" if it would find none. At the top it is kept for the first test to come.
func (p *project) ifTested(line string, reaches scope) string {
	if p.dir == top || slices.ContainsFunc(p.tests(), reaches) {
		return line
	}
	return ""
}

func (p *project) remarkf(about step, format string, args ...any) {
	remark := fmt.Sprintf(format, args...)
	if p.dir != top {
		remark = "In " + p.dir + ": " + remark
	}
	p.remarks[about] = remark
}

// firstSafe returns the first command line that only checks, with all that it starts. It remarks on a search that found only others.
func (p *project) firstSafe(wanted step, lines []string) (string, []call) {
	for _, line := range lines {
		if calls := p.follow(line); objectionTo(calls) == "" {
			return line, calls
		}
	}
	if len(lines) > 0 {
		p.remarkf(wanted, "`%s` is no gate, because %s.", lines[0], objectionTo(p.follow(lines[0])))
	}
	return "", nil
}
