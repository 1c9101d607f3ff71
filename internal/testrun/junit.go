package testrun

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// clockTick is more than the step of the clock that stamps files.
const clockTick = 20 * time.Millisecond

// reportSet is the JUnit XML files that match a glob, with how they stood before a command ran.
type reportSet struct {
	dir, glob string
	before    map[string]time.Time
}

func watchReports(dir, glob string) reportSet {
	set := reportSet{dir: dir, glob: glob}
	set.before = set.list()
	for _, modified := range set.before {
		if time.Since(modified).Abs() < clockTick { // a new version could get the same stamp
			time.Sleep(clockTick)
			break
		}
	}
	return set
}

// list returns when each of the files was written.
func (s reportSet) list() map[string]time.Time {
	start, glob := doublestar.SplitPattern(path.Clean(s.glob))
	if !filepath.IsAbs(start) {
		start = filepath.Join(s.dir, start)
	}
	files := map[string]time.Time{}
	note := func(name string, _ fs.DirEntry) error {
		file := filepath.Join(start, name)
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			files[file] = info.ModTime()
		}
		return nil
	}
	_ = doublestar.GlobWalk(os.DirFS(start), glob, note, doublestar.WithNoFollow()) // a bad glob matches nothing
	return files
}

// read returns the tests in the files that the command wrote. It is an error if there is no such file.
func (s reportSet) read(runner string) (Results, error) {
	now := s.list()
	var results Results
	for _, file := range slices.Sorted(maps.Keys(now)) {
		if now[file].Equal(s.before[file]) {
			continue
		}
		report, err := readJUnit(file)
		if err != nil {
			return Results{}, fmt.Errorf("%s is not a JUnit report: %w", filepath.Base(file), err)
		}
		results.Runner = runner
		results.add(report)
	}
	if results.Runner == "" {
		return Results{}, fmt.Errorf("it wrote no report that matches %s", s.glob)
	}
	return results, nil
}

// junitSuite is a testsuite element, or the testsuites around them.
type junitSuite struct {
	XMLName  xml.Name
	Name     string       `xml:"name,attr"`
	Failures string       `xml:"failures,attr"`
	Errors   string       `xml:"errors,attr"`
	Suites   []junitSuite `xml:"testsuite"`
	Cases    []junitCase  `xml:"testcase"`
}

type junitCase struct {
	Name    string    `xml:"name,attr"`
	Class   string    `xml:"classname,attr"`
	Status  string    `xml:"status,attr"`
	Failure *struct{} `xml:"failure"`
	Error   *struct{} `xml:"error"`
	Skipped *struct{} `xml:"skipped"`
}

func readJUnit(file string) (Results, error) {
	report, err := os.Open(file)
	if err != nil {
		return Results{}, err
	}
	defer func() { _ = report.Close() }()
	// Runners copy their tests' output into the report, whether or not XML allows its bytes.
	allowed := runes.Map(func(c rune) rune {
		if c < ' ' || c == 0xFFFE || c == 0xFFFF {
			return ' '
		}
		return c
	})
	decoder := xml.NewDecoder(transform.NewReader(report, allowed))
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil }
	var root junitSuite
	if err := decoder.Decode(&root); err != nil {
		return Results{}, err
	}
	if !oneOf(root.XMLName.Local, "testsuite testsuites") {
		return Results{}, fmt.Errorf("its root is <%s>", root.XMLName.Local)
	}
	var results Results
	root.addTo(&results)
	return results, nil
}

// addTo adds the suite's tests to the results, and returns their counts.
func (s junitSuite) addTo(results *Results) (counts Counts) {
	for _, inner := range s.Suites {
		counts = counts.plus(inner.addTo(results))
	}
	first := len(results.Tests)
	for _, c := range s.Cases {
		results.Tests = append(results.Tests, c.test(s.Name))
	}
	counts = counts.plus(countsOf(results.Tests[first:]))
	// A suite can fail outside its cases, as in its set-up. Some runners count an expected failure here too.
	if counts.Failed == 0 {
		counts.Failed = max(0, number(s.Failures)+number(s.Errors)-counts.Skipped)
		results.Unnamed.Failed += counts.Failed
	}
	return counts
}

func (c junitCase) test(suite string) Test {
	test := Test{Suite: cmp.Or(c.Class, suite), Name: c.Name, Outcome: Passed}
	if at := strings.IndexAny(c.Name, "([/"); at > 0 && !strings.Contains(c.Name[:at], " ") {
		test.Name, test.Case = c.Name[:at], strings.TrimPrefix(strings.TrimPrefix(c.Name[at:], "()"), "/")
	}
	switch {
	case c.Skipped != nil || oneOf(c.Status, "notrun disabled skipped"):
		test.Outcome = Skipped
	case c.Failure != nil || c.Error != nil:
		test.Outcome = Failed
	}
	return test
}
