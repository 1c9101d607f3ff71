package host

// CLI says how to run a client for one prompt, and how to read what it prints.
type CLI struct {
	Programs []string // the names that it goes by, the least ambiguous first

	// The command line has these, the schema, the model, the user's own arguments, and then LastArgs.
	FirstArgs []string
	WorkArgs  []string // for an agent that edits files and runs commands
	JudgeArgs []string // for one that only answers
	LastArgs  []string

	ModelFlag    string
	SchemaFlag   string // empty if it takes no schema for its answer
	SchemaInFile bool   // SchemaFlag takes a path rather than the text

	Login string // tells the user how to log in
	Read  func(Output) Result
}

// Output is what a client printed, and what it had been asked for.
type Output struct {
	Stdout, Stderr []byte
	WantsJSON      bool
	GaveSchema     bool // flow wrote the command line, so a client that takes a schema has it
}

// Result is what a client's output says.
type Result struct {
	Text                      string // the final answer
	InputTokens, OutputTokens int64
	CostUSD                   float64

	Error string // an error that the client itself reported
	Flaw  string // why the answer cannot be read
}

// unexplained stands for the message of an error that has none.
const unexplained = "an error with no message"
