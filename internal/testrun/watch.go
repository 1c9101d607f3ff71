package testrun

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/shell"
)

// Command is a shell line that is about to run.
type Command struct {
	Line    string
	Root    string // of the checkout
	Dir     string // where it runs
	Getenv  func(name string) string
	Reports string // a glob of the JUnit XML that it must write, from Dir, if it declares one
}

// Watch follows one run of a command. Run Line with Variables added to the environment, and then call Results.
type Watch struct {
	Line      string
	Variables map[string]string

	command       Command
	runners       []runner
	filtered      bool   // the line does something with its runner's output
	surelyVerbose bool   // see account
	folder        string // of the probes and their records; "" if there are none
	declared      reportSet
	unasked       map[string]reportSet // by runner
}

// Begin prepares to learn the results of a command. The caller closes the watch.
// A command that declares its reports is given no probe.
func Begin(command Command) (*Watch, error) {
	w := &Watch{Line: command.Line, command: command, runners: runners(), filtered: filtersOutput(command.Line)}
	if command.Reports != "" {
		w.declared = watchReports(command.Dir, command.Reports)
		return w, nil
	}
	if !MightRunTests(command.Line) {
		return w, nil
	}
	if err := w.unpackProbes(); err != nil {
		w.Close()
		return nil, fmt.Errorf("prepare to read the tests' results: %w", err)
	}
	var additions []addition
	w.unasked = map[string]reportSet{}
	for _, r := range w.runners {
		if r.probe != nil {
			additions = append(additions, r.probe(w)...)
		}
		if r.reports != "" && r.isUsedBy(command) {
			w.unasked[r.name] = watchReports(command.Dir, r.reports)
		}
	}
	w.Variables = map[string]string{}
	for _, a := range additions {
		w.Variables[a.variable] = a.onto(command.Getenv(a.variable))
	}
	if script, err := shell.Parse(command.Line); err == nil {
		inserts := keepAdditions(command.Line, script, additions)
		maps.Copy(inserts, w.copyPipes(script))
		w.Line = insert(command.Line, inserts)
		w.surelyVerbose = !w.filtered && runsGoDirectly(command.Line, script)
	}
	return w, nil
}

// isUsedBy reports whether it is worth looking for the runner's reports, which takes a walk through the checkout.
func (r runner) isUsedBy(command Command) bool {
	isMentioned := func(program string) bool { return strings.Contains(command.Line, program) }
	isThere := func(name string) bool {
		_, err := os.Stat(filepath.Join(command.Dir, name))
		return err == nil
	}
	return slices.ContainsFunc(strings.Fields(r.programs), isMentioned) || slices.ContainsFunc(strings.Fields(r.projectFiles), isThere)
}

// Close removes the probes.
func (w *Watch) Close() {
	if w.folder != "" {
		_ = os.RemoveAll(w.folder) // it is among the system's temporary files
	}
}

// Results returns what the command's runners reported, given all that it printed.
func (w *Watch) Results(output io.Reader) (Results, error) {
	printed, err := readOutput(output, w.runners, w.surelyVerbose)
	if err != nil {
		return Results{}, err
	}
	recorded, err := w.readRecords()
	if err != nil {
		return Results{}, err
	}
	if err := w.completeFromPipes(printed); err != nil {
		return Results{}, err
	}
	anySpoke := slices.ContainsFunc(printed, func(said Results) bool { return said.Runner != "" })
	var all Results
	for i, r := range w.runners {
		said, exact := printed[i], recorded[r.name]
		if reports, watched := w.unasked[r.name]; watched {
			exact, _ = reports.read(r.name) // without them, the output is all there is
			exact.Opaque = exact.Runner != "" && said.reused
		} else if anySpoke && said.Runner == "" && !w.filtered && !exact.Unfinished {
			exact = Results{} // it was started by one of another runner's tests
		}
		results := r.combine(said, exact)
		if results.Unfinished {
			results.Runner = r.name
		}
		all.add(results)
	}
	if w.command.Reports != "" {
		all = w.withDeclaredReports(all)
	}
	if all.Runner == "" {
		return Results{}, nil // a compiler's errors alone are not a test run
	}
	all.LoadError = all.LoadError || all.buildError && all.RanNothing()
	if all.Doubt == "" && all.Counts().Failed > 0 {
		all.Doubt = doubtOf(w.command)
		if strings.Contains(w.Variables[goFlags]+w.Line, "-failfast") { // a variable may hold the flag
			all.Doubt = cmp.Or(all.Doubt, stopsAtFailure)
		}
	}
	w.makeRelative(all.Tests)
	return all, nil
}

// combine returns one runner's results. Its probe or its reports outrank its output, where its tests can print too.
func (r runner) combine(said, exact Results) Results {
	unheard := exact.Counts().beyond(countsOf(said.Tests))
	outputIsEnough := r.outputFirst && said.Runner != "" && unheard.Passed+unheard.Failed == 0
	if exact.Runner == "" || outputIsEnough {
		said.Unfinished = said.Unfinished || exact.Unfinished
		said.Opaque = said.Opaque && exact.Runner == ""
		return said
	}
	if r.builds {
		exact.LoadError = exact.LoadError || said.LoadError
		exact.Unfinished = exact.Unfinished || said.Unfinished
	}
	exact.Doubt = said.Doubt
	exact.buildError = said.LoadError || said.buildError
	if !exact.Unfinished { // the probe may have missed a run, such as one in a container
		exact.Unnamed.Passed += said.Counts().beyond(exact.Counts()).Passed
	}
	return exact
}

// withDeclaredReports takes the tests from the gate's own reports. The output can still show a failure that they lack.
func (w *Watch) withDeclaredReports(printed Results) Results {
	reported, err := w.declared.read("the runner")
	if err != nil {
		printed.Runner, printed.NoReport = cmp.Or(printed.Runner, "the runner"), err.Error()
		return printed
	}
	reported.LoadError, reported.Unfinished, reported.Doubt = printed.LoadError, printed.Unfinished, printed.Doubt
	if reported.Counts().Failed == 0 {
		reported.Unnamed.Failed = printed.Counts().Failed
	}
	return reported
}

// makeRelative takes the checkout's own path out of names, so that those of two checkouts compare.
func (w *Watch) makeRelative(tests []Test) {
	roots := []string{filepath.ToSlash(w.command.Root) + "/", ""}
	if resolved, err := filepath.EvalSymlinks(w.command.Root); err == nil {
		roots = append([]string{filepath.ToSlash(resolved) + "/", ""}, roots...)
	}
	relative := strings.NewReplacer(roots...)
	for i := range tests {
		test := &tests[i]
		test.File = filepath.ToSlash(test.File)
		for _, name := range []*string{&test.File, &test.Suite, &test.Name, &test.Case} {
			if strings.Contains(*name, "/") {
				*name = relative.Replace(*name)
			}
		}
	}
}
