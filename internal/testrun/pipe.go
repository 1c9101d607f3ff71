package testrun

import (
	"fmt"
	"os"
	"strings"

	"flow/internal/shell"
)

// These are among the records. pipesCut is there if a reader, such as head, left before its runner was done.
const (
	pipesCopy = "records/pipes.txt"
	pipesCut  = "records/pipes.cut"
)

// copyPipes returns what to insert where in the line, so that flow gets a copy of what a runner writes into a pipe.
// The reader gets the same bytes, and the pipe ends as it would have.
func (w *Watch) copyPipes(script shell.Script) map[int]string {
	if !w.filtered {
		return nil
	}
	// command -p finds the system's tee whatever the line has made of PATH.
	copier := fmt.Sprintf("{ command -p tee -a %s 2>/dev/null || true >%s; } | ", quote(w.probePath(pipesCopy)), quote(w.probePath(pipesCut)))
	inserts := map[int]string{}
	script.Walk(func(s *shell.Statement) {
		if s.Kind != shell.Pipe || len(s.Right.Args) == 0 {
			return
		}
		writer, start := s.Left, s.Right.Args[0].Start
		if writer.Kind == shell.Pipe {
			writer = writer.Right
		}
		followsBar := strings.HasSuffix(strings.TrimSpace(w.command.Line[:start]), "|")
		if followsBar && writer.Contains(mightRunTests) && MentionsRunner(writer.Text, w.command.Dir) {
			inserts[start] = copier
		}
	})
	return inserts
}

// completeFromPipes mends what each runner was heard to say in a line that filters the output.
func (w *Watch) completeFromPipes(printed []Results) error {
	if !w.filtered || w.folder == "" {
		return nil
	}
	copied := make([]Results, len(printed))
	if file, err := os.Open(w.probePath(pipesCopy)); err == nil { // or no runner wrote into a pipe
		defer func() { _ = file.Close() }() // it was only read
		if copied, err = readOutput(file, w.runners, false); err != nil {
			return err
		}
	}
	_, err := os.Stat(w.probePath(pipesCut))
	wasCut := err == nil
	for i, said := range printed {
		whole := copied[i]
		if whole.Runner == "" || said.Counts().beyond(whole.Counts()).Passed > 0 {
			printed[i].Opaque = said.Opaque || len(said.Tests) > 0 && said.Counts().Passed > 0 // other names may have been cut off
			whole, said = printed[i], whole
		}
		whole.Unnamed.Failed += said.Counts().beyond(whole.Counts()).Failed
		whole.LoadError = whole.LoadError || said.LoadError
		whole.buildError = whole.buildError || said.buildError
		if wasCut && whole.Runner != "" {
			whole.Opaque, whole.Unfinished = true, false
		}
		printed[i] = whole
	}
	return nil
}
