package ledger

import sm "flow/statemachine"

// AgentStarted records that flow run started the developer.
type AgentStarted struct {
	Agent       AgentRun     // only its Step
	Checkpoints *Checkpoints // the plan as the agent found it
	Evidence    []Evidence   // its brief
}

// Event implements Detail.
func (AgentStarted) Event() sm.Event { return sm.AgentStarted }

func (d AgentStarted) agent() AgentRun      { return d.Agent }
func (d AgentStarted) evidence() []Evidence { return d.Evidence }

// AgentFinished records what the run of an agent took.
type AgentFinished struct {
	Agent    AgentRun
	Evidence []Evidence // a reviewer's input and answer, where that came too late to count
}

// Event implements Detail.
func (AgentFinished) Event() sm.Event { return sm.AgentFinished }

func (d AgentFinished) agent() AgentRun      { return d.Agent }
func (d AgentFinished) evidence() []Evidence { return d.Evidence }

// AgentErrored is an agent that gave no answer that can be used.
type AgentErrored struct {
	Agent    AgentRun
	Reason   string
	Evidence []Evidence
}

// Event implements Detail.
func (AgentErrored) Event() sm.Event { return sm.AgentErrored }

func (d AgentErrored) agent() AgentRun      { return d.Agent }
func (d AgentErrored) reason() string       { return d.Reason }
func (d AgentErrored) evidence() []Evidence { return d.Evidence }

// Summarized is the local model's account of a task's diff.
type Summarized struct {
	Text    string
	Binding Binding
	Agent   AgentRun
}

// Event implements Detail.
func (Summarized) Event() sm.Event { return sm.Summarized }

func (d Summarized) binding() Binding { return d.Binding }
func (d Summarized) agent() AgentRun  { return d.Agent }

// Advised is what the adviser suggests for a blocked task.
type Advised struct {
	Action string `stored:"Text"`
	Agent  AgentRun
}

// Event implements Detail.
func (Advised) Event() sm.Event { return sm.Advised }

func (d Advised) agent() AgentRun { return d.Agent }
