package testrun

// runner is all that flow knows of one test runner.
type runner struct {
	name string

	// programs are the words by which a command line shows that it may start this runner.
	programs string

	// listen returns a reader of the runner's output that keeps what it learns in heard.
	listen func(heard *account) listener

	// probe, if set, returns what a command's environment needs for the runner to name its tests.
	probe func(w *Watch) []addition

	// outputFirst is true if the probe leans on the runner's inner parts, and so is used only where the output says less.
	outputFirst bool

	// builds is true if only the output tells of tests that did not compile, or of a process that crashed.
	builds bool

	// reports, if set, is a glob of the JUnit XML that the runner writes unasked,
	// in a project that has one of projectFiles.
	reports      string
	projectFiles string
}

// runners lists every runner. To add one, write its file and list it here.
// Go comes first, since it keeps what its tests print from the others.
func runners() []runner {
	return []runner{
		goTest(), pytest(), unittest(), nodeTest(), jest(), vitest(), mocha(),
		cargo(), rspec(), minitest(), maven(), gradle(),
	}
}

// addition is a value that goes in front of whatever an environment variable holds.
type addition struct {
	variable, value, separator string

	// alone, if set, is the value for a variable that holds nothing.
	alone string
}

func (a addition) onto(held string) string {
	switch {
	case held != "":
		return a.value + a.separator + held
	case a.alone != "":
		return a.alone
	}
	return a.value
}
