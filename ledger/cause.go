package ledger

// Cause is why a command failed, as far as its test runner tells.
type Cause string

// The causes.
const (
	FailedAssertion Cause = "assertion"      // a test ran and failed
	FailingExit     Cause = "exit_code"      // no test runner spoke, so the exit code is all that is known
	LoadError       Cause = "load_error"     // the tests did not compile or import
	NoSuchTest      Cause = "no_such_test"   // no test ran
	MissingScript   Cause = "missing_script" // the command calls a script that is not there
	StoppedEarly    Cause = "stopped_early"  // the runner exited with 0 before it got to its end
)

var causeWords = map[Cause]string{
	FailedAssertion: "an assertion",
	FailingExit:     "its exit code",
	LoadError:       "a load error",
	NoSuchTest:      "no such test",
	MissingScript:   "a script that is not written yet",
	StoppedEarly:    "a run that stopped halfway",
}

// IsWeak reports whether a check could fail for this cause without ever looking at the behaviour that it stands for.
func (c Cause) IsWeak() bool { return c == LoadError || c == NoSuchTest || c == MissingScript }

// Describe puts the cause in words, and marks a weak one.
func (c Cause) Describe() string {
	if c.IsWeak() {
		return causeWords[c] + " (weak)"
	}
	return causeWords[c]
}
