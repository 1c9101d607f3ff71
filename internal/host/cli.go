package host

import (
	"path/filepath"

	"flow/internal/proc"
)

// CLI says how to run a client for one prompt, and how to read what it prints.
type CLI struct {
	Programs []string // the names that it goes by, the least ambiguous first

	// The command line has these, what Prepare adds, the schema, the model, the user's own arguments, and then LastArgs.
	FirstArgs []string // any subcommand comes first
	WorkArgs  []string // for an agent that edits files and runs commands
	JudgeArgs []string // for one that only answers
	LastArgs  []string

	ModelFlag    string
	SchemaFlag   string // empty if it takes no schema for its answer
	SchemaInFile bool   // SchemaFlag takes a path rather than the text

	// SandboxOff lists the words that turn off the sandbox in which a client runs its commands. It is empty if there is none.
	SandboxOff []string

	MaxPromptBytes, MaxPromptChars int  // past which it cuts a prompt short or refuses it; 0 if none is known
	ReportsOnInterrupt             bool // it prints its usage after SIGINT, and not after SIGTERM

	Login   string              // tells the user how to log in
	Prepare func(*Launch) error // adds what fixed arguments cannot say
	Read    func(Output) Result
}

// Launch is one start of a client. CLI.Prepare may change Prompt and Env, and adds to Args and Files.
type Launch struct {
	Judge    bool
	Dir      string // where it starts; a judge's is empty, and is thrown away
	TempDir  string // for files that last as long as the process
	Hooks    []byte // settings with flow's hooks, in the form of the client's own file; nil to arm none
	Readable string // a folder in Dir that the agent must be able to read, although git ignores it

	Prompt string
	Env    proc.Env
	Args   []string
	Files  map[string][]byte // to write before it starts, by full path
}

// TempFile adds a file in TempDir, and returns its path.
func (l *Launch) TempFile(name string, content []byte) string {
	path := filepath.Join(l.TempDir, name)
	l.Files[path] = content
	return path
}

func (l *Launch) setEnv(name, value string) { l.Env = l.Env.With(map[string]string{name: value}) }
