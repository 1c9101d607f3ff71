package testrun

import (
	"slices"

	"flow/internal/shell"
)

// CanBeVerbose reports whether -v can be added to GOFLAGS for a command line: nothing that
// might run go has its output piped, redirected or substituted, so the extra output
// cannot turn a failure into a pass.
func CanBeVerbose(command string) bool {
	script, err := shell.Parse(command)
	return err == nil && !script.Contains(capturesGo)
}

// capturesGo reports whether a statement takes the output of something that might run go.
func capturesGo(s *shell.Statement) bool {
	if s.Kind == shell.Pipe {
		return s.Left.Contains(mightRunGo)
	}
	captures := s.Kind == shell.Substitution || slices.ContainsFunc(s.Redirects, divertsOutput)
	if captures && s.Contains(mightRunGo) {
		return true
	}
	inline := s.Call().Inline
	return inline != "" && (!shell.IsKnown(inline) || !CanBeVerbose(inline))
}

// divertsOutput lets input and 2>&1 through: the output still goes where it went.
func divertsOutput(r shell.Redirect) bool {
	if r.Kind == shell.ToDescriptor {
		return !oneOf(r.Target.Value, "1 2")
	}
	return r.Kind != shell.FromFile && r.Kind != shell.FromText
}

func mightRunGo(s *shell.Statement) bool {
	const harmless = "echo printf cat grep ls pwd true false test [ cd date dirname basename " +
		"head tail sort uniq wc tr cut sed nproc mktemp git mkdir rm gofmt"
	words := s.Call().Words
	return len(words) > 0 && !oneOf(words[0], harmless)
}
