package project

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"

	"flow/internal/relay"
	"flow/ledger"
)

const (
	// RelayFolder is where, in its checkout, an agent's commands are handed to the flow run that started it.
	RelayFolder = CopiesFolder + "/relay"
	// RelayVariable holds that folder's full path.
	RelayVariable = "FLOW_RELAY"
	// RelayFile holds it too, in the git folder as a confined agent sees it. Some clients give their tools no variables.
	RelayFile = "flow-relay"
)

// The requests by which a hook has something recorded. They are no commands.
const (
	RelayedDenial     = "denial"     // its text is a ledger.Denied, as JSON
	RelayedObligation = "obligation" // its text is the name of one that is now open
)

// relayed lists the commands that flow run carries out for its agent, each with the switches that it may have beside --json.
var relayed = map[string][]string{
	"next": nil, "show": nil, "diff": {"stat", "tests"},
	"verify": {"no-record", "fresh"}, "update": nil, "obligations": nil,
	"note": nil, "ask": nil,
	"stack up": nil, "stack down": {"volumes"}, "stack status": nil,
}

// MayRelay reports whether a request is one of those commands.
func MayRelay(request relay.Request) bool {
	switches, listed := relayed[request.Command]
	return listed && !slices.ContainsFunc(request.Flags, func(flag string) bool { return flag != "json" && !slices.Contains(switches, flag) })
}

// RelayOf returns the relay's folder, if this process belongs to the agent that flow run has at work on the task.
func (p *Project) RelayOf(id ledger.TaskID) (folder string, found bool) {
	folder = p.World.Env.Get(RelayVariable)
	if named, err := os.ReadFile(filepath.Join(p.Main.CommonDir, RelayFile)); err == nil {
		folder = string(named)
	}
	if folder == "" {
		return "", false
	}
	owner := p.LocationOf(folder).Task
	return folder, owner != nil && owner.ID == id && owner.History.RunningStep != ""
}

// RecordByRelay has flow run record something for a hook that cannot write the ledger, and reports whether it did.
func (p *Project) RecordByRelay(ctx context.Context, id ledger.TaskID, kind string, text []byte) bool {
	folder, found := p.RelayOf(id)
	if !found {
		return false
	}
	code, err := relay.Call(ctx, folder, relay.Request{Command: kind, Text: text}, io.Discard, io.Discard)
	return err == nil && code == 0
}
