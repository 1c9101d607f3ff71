package clitest

import (
	"os"
	"os/exec"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

// bubblewrap puts bwrap on the PATH, so that flow confines its agents. Where it does not work,
// the transcript is skipped, unless FLOW_TEST_BUBBLEWRAP is "required".
func bubblewrap(ts *testscript.TestScript, _ bool, _ []string) {
	probe := exec.Command("bwrap", "--unshare-user", "--dev-bind", "/", "/", "true")
	if output, err := probe.CombinedOutput(); err != nil {
		if os.Getenv("FLOW_TEST_BUBBLEWRAP") == "required" {
			ts.Fatalf("bubblewrap does not work: %v: %s", err, output)
		}
		ts.Value(runnerKey{}).(testscript.T).Skip("bubblewrap does not work here")
	}
	dir := filepath.Join(ts.Getenv("WORK"), ".bubblewrap")
	ts.Check(os.Mkdir(dir, 0o777))
	ts.Check(os.Symlink(probe.Path, filepath.Join(dir, "bwrap")))
	ts.Setenv("PATH", ts.Getenv("PATH")+string(os.PathListSeparator)+dir)
}

// runnerKey is where a transcript keeps its test.
type runnerKey struct{}
