package project

import (
	"strings"

	"flow/internal/git"
	"flow/internal/proc"
	"flow/internal/searchpath"
)

// The environment variables that flow reads, or sets for what it starts.
const (
	ActorVariable          = "FLOW_ACTOR"  // who the caller claims to be
	InsideVariable         = "FLOW_INSIDE" // set for every gate and agent that flow starts
	AgentVariable          = "FLOW_AGENT"  // the actor of an agent that flow started
	TaskVariable           = "FLOW_TASK"
	StepVariable           = "FLOW_STEP"     // what flow run started an agent for
	QuestionVariable       = "FLOW_QUESTION" // the file in which that agent may ask a person
	ComposeFileVariable    = "COMPOSE_FILE"
	ComposeProjectVariable = "COMPOSE_PROJECT_NAME"
)

// InheritedEnv returns flow's own environment, less whatever points at another checkout or task.
func (p *Project) InheritedEnv() proc.Env {
	composeFileIsFlows := strings.HasPrefix(p.World.Env.Get(ComposeFileVariable), p.StacksDir())
	return searchpath.Deactivate(p.World.Env, p.Main.CommonDir).Without(func(name string) bool {
		if name == ComposeFileVariable {
			return composeFileIsFlows
		}
		return git.IsLocator(name) || strings.HasPrefix(name, "FLOW_PORT_")
	})
}
