//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"flow/cmd/flow/internal/clitest"
)

// workbench times whole processes of a release build in a repository of its own.
type workbench struct {
	flow, dir, home string
	input           string
}

func newWorkbench(b *testing.B) workbench {
	w := workbench{flow: filepath.Join(b.TempDir(), "flow")}
	if output, err := exec.Command("go", "build", "-o", w.flow, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	return w.another(b)
}

// another has the same build and a new repository.
func (w workbench) another(b *testing.B) workbench {
	w.dir, w.home = filepath.Join(b.TempDir(), "repo"), b.TempDir()
	if err := os.WriteFile(filepath.Join(w.home, ".gitconfig"), []byte(clitest.GitConfig+"[gc]\n\tauto = 0\n"), 0o666); err != nil {
		b.Fatal(err)
	}
	w.write(b, "README", "")
	w.commit(b)
	return w
}

func (w workbench) write(b *testing.B, name, content string) {
	path := filepath.Join(w.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o666); err != nil {
		b.Fatal(err)
	}
}

func (w workbench) commit(b *testing.B) {
	w.run(b, "sh", "-c", "git init -q && git add -A && git commit -qm change")
}

// run returns the peak memory of the process, in bytes.
func (w workbench) run(b *testing.B, args ...string) int64 {
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Env = w.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.home, "GIT_CONFIG_NOSYSTEM=1"}
	if w.input != "" {
		command.Stdin = strings.NewReader(w.input)
	}
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%v: %v: %s", args, err, output)
	}
	return command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss << 10
}

// trial is a command to time. It is told the number of the round.
type trial struct {
	name string
	run  func(round int) (peak int64)
}

func (w workbench) trial(b *testing.B, name string, args ...string) trial {
	return trial{name, func(round int) int64 {
		numbered := make([]string, len(args))
		for i, arg := range args {
			numbered[i] = strings.ReplaceAll(arg, "{round}", strconv.Itoa(round+1))
		}
		return w.run(b, numbered...)
	}}
}

// timing sums up the rounds of a trial.
type timing struct {
	median, least time.Duration
	peak          int64
}

// race runs the trials in turn, round after round, so that other load weighs on all alike.
func race(b *testing.B, trials ...trial) map[string]timing {
	// A child's peak starts at its parent's, so forget what building the fixtures took.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // without this, peaks are only overstated
	times, peaks := map[string][]time.Duration{}, map[string]int64{}
	for round := 0; b.Loop(); round++ {
		for _, each := range trials {
			start := time.Now()
			peaks[each.name] = max(peaks[each.name], each.run(round))
			times[each.name] = append(times[each.name], time.Since(start))
		}
	}
	b.ReportMetric(0, "ns/op")
	timings := map[string]timing{}
	for name, all := range times {
		slices.Sort(all)
		timings[name] = timing{median: all[len(all)/2], least: all[0], peak: peaks[name]}
	}
	return timings
}

// ratio is one trial's time over another's, with the most that it should be, or 0 for no aim.
type ratio struct {
	of, to string
	aim    float64
}

// reportRatio prints a line for each ratio. One over its aim is marked, and is no failure: the machine may be busy.
func reportRatio(timings map[string]timing, ratios ...ratio) {
	for _, each := range ratios {
		of, to := timings[each.of], timings[each.to]
		times, verdict := float64(of.median)/float64(to.median), ""
		if each.aim > 0 {
			verdict = fmt.Sprintf("  aim %g", each.aim)
		}
		if each.aim > 0 && times > each.aim {
			verdict += ": OVER"
		}
		fmt.Printf("%-22s %7.1f ms %4d MB = %5.2f x %-14s %6.1f ms (fastest runs: %5.2f x)%s\n", each.of, of.median.Seconds()*1e3, of.peak/1e6,
			times, each.to, to.median.Seconds()*1e3, float64(of.least)/float64(to.least), verdict)
	}
}

const versionTrial = "--version"

func (w workbench) version(b *testing.B) trial { return w.trial(b, versionTrial, w.flow, "--version") }

// BenchmarkStart sets the cost of starting against that of git.
func BenchmarkStart(b *testing.B) {
	w := newWorkbench(b)
	empty := workbench{dir: b.TempDir(), home: w.home}
	empty.run(b, "git", "init", "-q")
	reportRatio(race(b, empty.trial(b, "git status", "git", "status"), w.version(b)), ratio{versionTrial, "git status", 5})
}

// samples are a source file and a test file for each language. In each, the
// middle part is repeated with a number for %[1]d.
var samples = [][4]string{
	{"p%d/cart.go", "package cart\n", "\nfunc Total%[1]d(n int) int {\n\treturn n * %[1]d\n}\n", ""},
	{"p%d/cart_test.go", "package cart\n\nimport \"testing\"\n", "\nfunc TestTotal%[1]d(t *testing.T) {\n\tif got := Total%[1]d(1); got != %[1]d {\n\t\tt.Errorf(\"got %%d\", got)\n\t}\n}\n", ""},
	{"shop/cart%d.py", "", "\ndef total%[1]d(n):\n    return n * %[1]d\n", ""},
	{"tests/test_cart%d.py", "import shop\n", "\ndef test_total%[1]d():\n    got = shop.total%[1]d(1)\n    assert got == %[1]d\n", ""},
	{"src/cart%d.ts", "", "\nexport const total%[1]d = (n: number) => n * %[1]d;\n", ""},
	{"src/cart%d.test.ts", "describe('cart', () => {\n", "  it('totals %[1]d', () => {\n    const got = total%[1]d(1);\n    expect(got).toBe(%[1]d);\n  });\n", "});\n"},
	{"test/cart%d.test.js", "", "test('totals %[1]d', () => {\n  const got = total%[1]d(1);\n  assert.strictEqual(got, %[1]d);\n});\n", ""},
	{"tests/cart%d.rs", "", "\n#[test]\nfn totals%[1]d() {\n    let got = total%[1]d(1);\n    assert_eq!(got, %[1]d);\n}\n", ""},
	{"src/test/java/p%d/CartTest.java", "class CartTest {\n", "  @Test\n  void totals%[1]d() {\n    int got = total%[1]d(1);\n    assertEquals(%[1]d, got);\n  }\n", "}\n"},
	{"spec/cart%d_spec.rb", "RSpec.describe Cart do\n", "  it 'totals %[1]d' do\n    got = total%[1]d(1)\n    expect(got).to eq(%[1]d)\n  end\n", "end\n"},
}

// BenchmarkHygiene judges diffs in which each file of 20 functions or tests gains one more.
func BenchmarkHygiene(b *testing.B) {
	w := newWorkbench(b)
	trials, ratios := []trial{w.version(b)}, []ratio{}
	for _, files := range []int{20, 200} {
		for _, parts := range []int{20, 21} {
			for i := range files {
				sample := samples[i%len(samples)]
				var middle strings.Builder
				for part := range parts {
					fmt.Fprintf(&middle, sample[2], 100*i+part)
				}
				w.write(b, fmt.Sprintf(sample[0], i), sample[1]+middle.String()+sample[3])
			}
			w.commit(b)
		}
		tag, name := fmt.Sprint("files-", files), fmt.Sprintf("hygiene, %d files", files)
		w.run(b, "git", "tag", tag)
		trials = append(trials, w.trial(b, name, w.flow, "hygiene", "--base", tag+"~", "--head", tag))
		ratios = append(ratios, ratio{of: name, to: versionTrial})
	}
	reportRatio(race(b, trials...), ratios...)
}
