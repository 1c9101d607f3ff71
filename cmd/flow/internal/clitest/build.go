package clitest

import (
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
)

// install builds a main package and copies the program to target.
//
// It uses `go run` because that, unlike `go build`, keeps the linked program in Go's build cache.
// All test packages then share one link, and Go sees to staleness, concurrent builds and clean-up.
func install(t testing.TB, pkg, target string) {
	t.Helper()
	flags := buildFlags(t)
	dependOnSource(t, pkg, flags)
	goCommand(t, slices.Concat([]string{"run", "-exec=cp"}, flags, []string{pkg, target})...)
}

// buildFlags returns the -race and -tags flags of the running test, so that they apply to the programs it builds.
func buildFlags(t testing.TB) []string {
	t.Helper()
	info, ok := debug.ReadBuildInfo()
	if !ok {
		t.Fatal("the test binary does not say how it was built")
	}
	var flags []string
	for _, setting := range info.Settings {
		if setting.Key == "-race" || setting.Key == "-tags" {
			flags = append(flags, setting.Key+"="+setting.Value)
		}
	}
	return flags
}

// sourceTemplate makes `go list` print a line for each folder, embedded file and go.mod of this module's packages.
const sourceTemplate = `{{if and .Module .Module.Main}}{{.Dir}}
{{.Module.GoMod}}
{{range .EmbedFiles}}{{$.Dir}}/{{.}}
{{end}}{{end}}`

// dependOnSource makes `go test` discard this test's cached result when the source of pkg changes.
//
// Go does not see what a child process reads. It does track each file that the test itself opens,
// and for a folder, the size and time of every entry.
func dependOnSource(t testing.TB, pkg string, flags []string) {
	t.Helper()
	listing := goCommand(t, slices.Concat([]string{"list", "-deps", "-f", sourceTemplate}, flags, []string{pkg})...)
	for path := range strings.FieldsFuncSeq(listing, func(r rune) bool { return r == '\n' }) {
		file, err := os.Open(path)
		if err != nil {
			t.Fatalf("open the source of %s: %v", pkg, err)
		}
		_ = file.Close() // nothing was written
	}
}

// goCommand runs the go command and returns what it prints.
func goCommand(t testing.TB, args ...string) string {
	t.Helper()
	return output(t, exec.Command("go", args...))
}

func output(t testing.TB, command *exec.Cmd) string {
	t.Helper()
	var stderr strings.Builder
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}
