package agent

import (
	"fmt"

	"flow/internal/host"
)

// Preset names the host whose command line and output format an agent has.
type Preset string

// noPreset is a plain command.
const noPreset Preset = ""

// Programs returns the names that a preset's CLI goes by, the usual one first.
func (p Preset) Programs() []string {
	cli, _ := p.cli()
	return cli.Programs
}

func (p Preset) cli() (cli host.CLI, known bool) {
	if p == noPreset {
		return host.CLI{Login: "Log in to the service that the command uses", Prepare: prepareNothing, Read: readPlain}, true
	}
	if found := host.Find(host.Name(p)); found != nil {
		return found.CLI, true
	}
	return host.CLI{}, false
}

func prepareNothing(*host.Launch) error { return nil }

// readPlain takes all that a plain command prints for its answer.
func readPlain(out host.Output) host.Result { return host.Result{Text: string(out.Stdout)} }

// read returns what the process's output says.
func (a Agent) read(cli host.CLI, request Request, stdout, stderr *capture) host.Result {
	wantsJSON := request.Schema != nil
	result := cli.Read(host.Output{
		Stdout: stdout.bytes(), Stderr: stderr.bytes(), WantsJSON: wantsJSON, GaveSchema: wantsJSON && a.Command == "",
	})
	if request.Mode == Judge && stdout.isCut() { // what was cut may be a part of the answer, or a tool call
		result.Flaw = fmt.Sprintf("it is over %d MB", stdoutLimit>>20)
	}
	return result
}
