package testrun

import (
	"bytes"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// probes are loaded into runners by the environment. Each run of a runner adds a file of records to the folder
// "records" beside them. A probe stays silent in a runner that a test has started, where failures may be meant.
//
//go:embed probes
var probes embed.FS

// record is a line of a probe's file: first the runner, then each test, and then the end.
type record struct {
	Test
	Runner    string `json:"runner"`
	LoadError bool   `json:"load_error"`
	End       bool   `json:"end"`
}

func (w *Watch) probePath(name string) string {
	return filepath.Join(w.folder, filepath.FromSlash(name))
}

func (w *Watch) unpackProbes() (err error) {
	w.folder, err = os.MkdirTemp("", "flow-probes-")
	if err != nil {
		return err
	}
	files, err := fs.Sub(probes, "probes")
	if err != nil {
		return err
	}
	if err := os.CopyFS(w.folder, files); err != nil {
		return err
	}
	// A command may go on as another user, who must be able to load what its environment names.
	if err := os.Chmod(w.folder, 0o755); err != nil {
		return err
	}
	if err := os.Chmod(w.probePath("go-test.sh"), 0o755); err != nil {
		return err
	}
	return os.Mkdir(w.probePath("records"), 0o700)
}

// readRecords returns what the probes saw, by runner.
func (w *Watch) readRecords() (map[string]Results, error) {
	if w.folder == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(w.probePath("records"))
	if err != nil {
		return nil, nil // the command cleared the temporary files, so its output is all there is
	}
	byRunner := map[string]Results{}
	for _, entry := range entries {
		content, err := os.ReadFile(w.probePath("records/" + entry.Name()))
		if err != nil {
			return nil, fmt.Errorf("read the tests' results: %w", err)
		}
		var name string
		var run Results
		switch filepath.Ext(entry.Name()) {
		case ".jsonl":
			name, run = parseRecords(content)
		case ".gotest":
			said, err := readOutput(bytes.NewReader(content), []runner{goTest()}, true)
			if err != nil {
				return nil, err
			}
			name, run = said[0].Runner, said[0]
		}
		sum := byRunner[name]
		sum.add(run)
		byRunner[name] = sum
	}
	return byRunner, nil
}

func parseRecords(content []byte) (runner string, run Results) {
	run.Unfinished = true
	for line := range bytes.Lines(content) {
		var r record
		if json.Unmarshal(line, &r) != nil {
			continue // the process ended in the middle of it
		}
		switch {
		case r.Runner != "":
			run.Runner = r.Runner
		case r.LoadError:
			run.LoadError = true
		case r.End:
			run.Unfinished = false
		case r.Outcome != "":
			run.Tests = append(run.Tests, r.Test)
		}
	}
	return run.Runner, run
}

// pythonProbe serves pytest and unittest. The folder is spelled with a final dot where it stands for an empty path.
func pythonProbe(w *Watch) []addition {
	folder := w.probePath("python")
	return []addition{{variable: "PYTHONPATH", value: folder, separator: string(os.PathListSeparator), alone: folder + "/."}}
}

// nodeProbe serves every runner on Node.
func nodeProbe(w *Watch) []addition {
	return []addition{{variable: "NODE_OPTIONS", value: fmt.Sprintf(`--require "%s"`, filepath.ToSlash(w.probePath("node.cjs"))), separator: " "}}
}
