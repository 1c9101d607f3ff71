package worktree

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"flow/internal/envfile"
)

// outputKind says how surely a tool made an ignored file or folder, going by its name and its neighbours.
type outputKind int

const (
	notOutput outputKind = iota
	ambiguous            // tools and people both use the name
	built                // a tool makes all of it again
	installed            // other people's code, which a package manager fetches again
)

// outputRule recognises output. Each field holds patterns, of which one must match.
type outputRule struct {
	kind           outputKind
	names          string
	inside, beside string // a file in the folder, or next to it; either may be left out
}

// outputRules are tried in order.
var outputRules = []outputRule{
	{kind: installed, names: "node_modules bower_components __pypackages__"},
	{kind: installed, names: "*", inside: "pyvenv.cfg conda-meta"},
	{kind: installed, names: "vendor", inside: "autoload.php modules.txt"},
	{kind: installed, names: "Pods deps", beside: "Podfile mix.exs"},
	{kind: built, names: "*", inside: "CACHEDIR.TAG CMakeCache.txt .rustc_info.json"},
	{kind: built, names: "*.pyc *.o *.class *.tsbuildinfo *.egg-info .coverage .tox .nox .nyc_output htmlcov"},
	{kind: built, names: ".next .nuxt .svelte-kit .turbo .parcel-cache .angular .dart_tool .zig-cache"},
	{kind: built, names: "target", beside: "Cargo.toml pom.xml build.sbt"},
	{kind: built, names: "build", beside: "build.gradle build.gradle.kts"},
	{kind: built, names: "obj", beside: "*.csproj *.fsproj"},
	{kind: built, names: "_build .build", beside: "mix.exs dune-project Package.swift"},
	{kind: ambiguous, names: "build _build dist out output bin obj target gen generated coverage reports test-results .cache"},
	{kind: ambiguous, names: "*.a *.so *.dylib *.dll *.exe *.jar *.out *.test *.log coverage.* lcov.info junit*.xml"},
}

func outputKindOf(file string, isFolder bool) outputKind {
	for _, rule := range outputRules {
		switch {
		case !matchesAny(rule.names, filepath.Base(file)):
		case rule.inside != "" && (!isFolder || !folderHas(file, rule.inside)):
		case rule.beside != "" && !folderHas(filepath.Dir(file), rule.beside):
		default:
			return rule.kind
		}
	}
	return notOutput
}

// isPersonsData recognises a database or an env file. People keep those among output too, and a gate's write does not make one output.
func isPersonsData(file string) bool {
	name := strings.TrimSuffix(filepath.Base(file), "-wal") // SQLite's latest writes
	return matchesAny("*.db *.sqlite *.sqlite3 *.duckdb", name) || envfile.IsName(name)
}

func matchesAny(patterns, name string) bool {
	return slices.ContainsFunc(strings.Fields(patterns), func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // the patterns are sound
		return matched
	})
}

func folderHas(dir, patterns string) bool {
	entries, _ := os.ReadDir(dir) // one that cannot be read shows nothing
	return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return matchesAny(patterns, entry.Name()) })
}

// runsName is the private file that lists when flow's commands ran in a worktree, one run to a line.
const runsName = "flow-runs"

// run is the time from the start of some commands to their end, in nanoseconds by the file system's clock.
type run struct{ start, end int64 }

// NoteRun notes that flow starts commands in the worktree, and returns the function that notes their end.
// What they write under a name such as build is then known for output. A failure only means that more is set aside.
func (w Worktree) NoteRun(ctx context.Context) (ended func()) {
	file, err := w.checkout.PrivatePath(ctx, runsName)
	if err != nil {
		return func() {}
	}
	start := appendAndTime(file, "\n")
	return func() {
		if end := appendAndTime(file, " "); !start.IsZero() && !end.IsZero() {
			appendAndTime(file, fmt.Sprintf("%d %d\n", start.UnixNano(), end.UnixNano()))
		}
	}
}

// appendAndTime adds to a file, and returns the time that this gave it, or zero.
func appendAndTime(name, addition string) time.Time {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o666)
	if err != nil {
		return time.Time{}
	}
	defer func() { _ = file.Close() }()
	if _, err := file.WriteString(addition); err != nil {
		return time.Time{}
	}
	info, err := file.Stat()
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

// runs returns those that NoteRun saw to their end.
func (w Worktree) runs(ctx context.Context) ([]run, error) {
	file, err := w.checkout.PrivatePath(ctx, runsName)
	if err != nil {
		return nil, err
	}
	content, _ := os.ReadFile(file) // there may have been none
	var runs []run
	for line := range strings.Lines(string(content)) {
		var noted run
		if _, err := fmt.Sscan(line, &noted.start, &noted.end); err == nil {
			runs = append(runs, noted)
		}
	}
	return runs, nil
}
