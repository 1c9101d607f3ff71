package guard

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"flow/internal/guard/shell"
	"flow/internal/host"
	"flow/internal/project"
	sm "flow/statemachine"
)

// personsSteps has each verb that is a person's, with the flags that make it so if it is not always.
var personsSteps = map[string][]string{
	"resume": nil, "park": nil, "waive": nil, "attest": nil, "approve": nil, "abandon": nil, "reopen": nil, "land": nil,
	"answer":  nil,
	"sign":    nil,
	"review":  {"--pass", "--fail"},
	"comment": {"--send"},
	"do":      {"--quick", "--land"},
}

// flowCall returns the arguments of a flow command that does more than print its help.
func flowCall(run shell.Run) (options shell.Options, found bool) {
	if run.Program != "flow" {
		return options, false
	}
	options = shell.ParseFlow(run.Args)
	return options, !options.Has("--help", "-h")
}

func (*trial) takesPersonsStep(_ context.Context, run shell.Run) string {
	options, found := flowCall(run)
	if !found {
		return ""
	}
	verb := options.Operand(0)
	if flags, listed := personsSteps[verb]; listed && (flags == nil || options.Has(flags...)) {
		return fmt.Sprintf("this use of flow %s is a person's step. Tell the user what you need and why, and give them the command to run in their own terminal.", verb)
	}
	isPerson := func(actor string) bool { return sm.Actor(actor).IsPerson() }
	if slices.ContainsFunc(append(options.Values("--actor"), run.Env.Values["FLOW_ACTOR"]), isPerson) {
		return "an agent cannot act as a person. Leave the actor out; if the step needs a person, ask the user to take it."
	}
	if dropped := droppedMarkers(run.Env); len(dropped) > 0 {
		return fmt.Sprintf("without %s, flow could not tell you from a person. Leave the environment as it is; if a step needs a person, ask the user to take it.", strings.Join(dropped, " and "))
	}
	return ""
}

func droppedMarkers(env shell.Changes) (dropped []string) {
	if env.Cleared {
		return []string{"its environment"}
	}
	for _, name := range slices.Sorted(maps.Keys(env.Values)) {
		if env.Values[name] == "" && (host.IsMarker(name) || name == project.InsideVariable) {
			dropped = append(dropped, name)
		}
	}
	return dropped
}
