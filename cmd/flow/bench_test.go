//go:build linux

package main

import (
	"cmp"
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

// cost is what a process took, with its children.
type cost struct {
	wall, cpu time.Duration
	peak      int64 // bytes of memory
}

func (w workbench) run(b *testing.B, args ...string) cost {
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Env = w.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.home, "GIT_CONFIG_NOSYSTEM=1"}
	if w.input != "" {
		command.Stdin = strings.NewReader(w.input)
	}
	start := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		b.Fatalf("%v: %v: %s", args, err, output)
	}
	ended := command.ProcessState
	return cost{wall: time.Since(start), cpu: ended.UserTime() + ended.SystemTime(), peak: ended.SysUsage().(*syscall.Rusage).Maxrss << 10}
}

// trial is a command to time. It is told the number of the round.
type trial struct {
	name string
	run  func(round int) cost
}

func (w workbench) trial(b *testing.B, name string, args ...string) trial {
	return trial{name, func(round int) cost {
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
	cpu           time.Duration // the median
	peak          int64
}

// race runs the trials in turn, round after round, so that other load weighs on all alike.
func race(b *testing.B, trials ...trial) map[string]timing {
	// A child's peak starts at its parent's, so forget what building the fixtures took.
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // without this, peaks are only overstated
	times, cpus, peaks := map[string][]time.Duration{}, map[string][]time.Duration{}, map[string]int64{}
	for round := 0; b.Loop(); round++ {
		for _, each := range trials {
			took := each.run(round)
			peaks[each.name] = max(peaks[each.name], took.peak)
			times[each.name] = append(times[each.name], took.wall)
			cpus[each.name] = append(cpus[each.name], took.cpu)
		}
	}
	b.ReportMetric(0, "ns/op")
	timings := map[string]timing{}
	for name, all := range times {
		timings[name] = timing{median: median(all), least: slices.Min(all), cpu: median(cpus[name]), peak: peaks[name]}
	}
	return timings
}

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// ratio is one trial's time over another's, with the most that it should be, or 0 for no aim.
type ratio struct {
	of, to string
	aim    float64
}

// against words a figure's aim. One over its aim is marked, and is no failure: the machine may be busy.
func against(figure, aim float64) string {
	switch {
	case aim == 0:
		return ""
	case figure > aim:
		return fmt.Sprintf("  aim %g: OVER", aim)
	}
	return fmt.Sprintf("  aim %g", aim)
}

// reportRatio prints a line for each ratio.
func reportRatio(timings map[string]timing, ratios ...ratio) {
	for _, each := range ratios {
		of, to := timings[each.of], timings[each.to]
		times := float64(of.median) / float64(to.median)
		fmt.Printf("%-22s %7.1f ms %4d MB = %5.2f x %-14s %6.1f ms (fastest runs: %5.2f x)%s\n", each.of, of.median.Seconds()*1e3, of.peak/1e6,
			times, each.to, to.median.Seconds()*1e3, float64(of.least)/float64(to.least), against(times, each.aim))
	}
}

// reportCPURatio is reportRatio for CPU time.
func reportCPURatio(timings map[string]timing, ratios ...ratio) {
	for _, each := range ratios {
		of, to := timings[each.of], timings[each.to]
		times := float64(of.cpu) / float64(to.cpu)
		fmt.Printf("%-22s %7.1f ms %4d MB = %5.2f x %-14s %6.1f ms (CPU time)%s\n", each.of, of.cpu.Seconds()*1e3, of.peak/1e6,
			times, each.to, to.cpu.Seconds()*1e3, against(times, each.aim))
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

// BenchmarkStartOfLibraries sets the start-up of all packages against that of jsonschema, which compiles its own schemas.
func BenchmarkStartOfLibraries(b *testing.B) {
	w := newWorkbench(b)
	const measure = "github.com/santhosh-tekuri/jsonschema/v5"
	var totals []float64
	byPackage := map[string][]float64{}
	for b.Loop() {
		command := exec.Command(w.flow, "--version")
		command.Env = []string{"GODEBUG=inittrace=1"}
		output, err := command.CombinedOutput()
		if err != nil {
			b.Fatalf("%v: %s", err, output)
		}
		total := 0.0
		for line := range strings.Lines(string(output)) {
			var name string
			var at, took float64
			if _, err := fmt.Sscanf(line, "init %s @%g ms, %g ms clock", &name, &at, &took); err != nil {
				continue
			}
			total += took
			byPackage[name] = append(byPackage[name], took)
		}
		totals = append(totals, total)
	}
	b.ReportMetric(0, "ns/op")
	least := 0.0
	for _, runs := range byPackage {
		least += slices.Min(runs)
	}
	all, own := median(totals), median(byPackage[measure])
	fmt.Printf("%-22s %7.1f ms         = %5.2f x %-14s %6.1f ms (fastest runs: %5.2f x)%s\n", "start-up of libraries", all,
		all/own, "jsonschema/v5", own, least/slices.Min(byPackage[measure]), against(all/own, 3))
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

// BenchmarkHygieneGrowth judges changes to one test file, and the same changes ten times the size.
func BenchmarkHygieneGrowth(b *testing.B) {
	w := newWorkbench(b)
	var trials []trial
	var ratios []ratio
	for _, shape := range []struct{ name, head, before, after string }{
		{"assertions", "def test_all():\n", "    assert old(%[1]d) == %[1]d\n", "    assert new(%[1]d) == %[1]d\n"},
		{"tests", "", "def test_%[1]d():\n    assert f(%[1]d) == 1\n", "def test_%[1]d():\n    assert f(%[1]d) == 2\n"},
		{"renames", "", "def test_a%[1]d():\n    assert f(%[1]d)\n", "def test_b%[1]d():\n    assert f(%[1]d)\n    assert g()\n"},
	} {
		for _, count := range []int{300, 3000} {
			for _, part := range []string{shape.before, shape.after} {
				var parts strings.Builder
				for i := range count {
					fmt.Fprintf(&parts, part, i)
				}
				w.write(b, "test_cart.py", shape.head+parts.String())
				w.commit(b)
			}
			tag := fmt.Sprint(shape.name, "-", count)
			w.run(b, "git", "tag", tag)
			trials = append(trials, w.trial(b, tag, w.flow, "hygiene", "--base", tag+"~", "--head", tag))
		}
		ratios = append(ratios, ratio{of: shape.name + "-3000", to: shape.name + "-300", aim: 15})
	}
	reportRatio(race(b, trials...), ratios...)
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
