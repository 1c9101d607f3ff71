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
	FailedAssertion: "on an assertion",
	FailingExit:     "by its exit code",
	LoadError:       "only because the tests do not compile or import",
	NoSuchTest:      "only because its test is not there",
	MissingScript:   "only because its script is not there",
	StoppedEarly:    "by stopping halfway",
}

// IsWeak reports whether a check could fail for this cause without ever looking at the behaviour that it stands for.
func (c Cause) IsWeak() bool { return c == LoadError || c == NoSuchTest || c == MissingScript }

// Describe puts the cause in words that follow "fails", as in "fails on an assertion".
func (c Cause) Describe() string { return causeWords[c] }
