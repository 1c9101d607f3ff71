package main

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"flow/internal/project"
	"flow/internal/relay"
	"flow/ledger"
)

// handOver gives a command to the flow run whose agent has typed it, since a sandbox may keep that agent from the ledger.
// It returns nil for a command that is to run here, and otherwise the error that ends this process.
func (a *app) handOver(c *cli.Context, p *project.Project, id ledger.TaskID, words string) error {
	request := relay.Request{Command: strings.TrimPrefix(c.Command.HelpName, "flow "), Text: []byte(words)}
	request.Flags = slices.DeleteFunc(c.FlagNames(), func(flag string) bool { return flag == actorFlag || !c.Bool(flag) })
	if !project.MayRelay(request) {
		return nil
	}
	folder, found := p.RelayOf(id)
	if !found {
		return nil
	}
	if _, err := p.Caller(c.Context); err != nil { // it is refused here, rather than run under another name
		return err
	}
	code, err := relay.Call(c.Context, folder, request, a.stdout, a.err.Out)
	if err != nil {
		return err
	}
	return childExit(code)
}
