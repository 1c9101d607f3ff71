package ledger

// AgentRun is one process of a model's CLI. Tokens and cost are 0 where it reports none.
type AgentRun struct {
	Step         AgentStep `json:"step"`
	DurationMS   int64     `json:"duration_ms,omitempty"`
	InputTokens  int64     `json:"input_tokens,omitempty"`
	OutputTokens int64     `json:"output_tokens,omitempty"`
	CostUSD      float64   `json:"cost_usd,omitempty"`
	Log          string    `json:"log,omitempty"`     // all that it printed, from the task's folder
	Refused      []string  `json:"refused,omitempty"` // the first tool calls that its client refused
	Confinement
}

// Confinement says whether an agent was kept from what is not its task's.
// It is empty for a model that is no process, and in older logs.
type Confinement struct {
	Confined bool   `json:"confined,omitempty"`
	WhyNot   string `json:"why_unconfined,omitempty"`
}

// Remark says so in a few words, or is empty.
func (c Confinement) Remark() string {
	switch {
	case c.Confined:
		return "confined"
	case c.WhyNot != "":
		return "not confined: " + c.WhyNot
	}
	return ""
}

// AgentStep is what an agent is started for. It also names the step's prompt.
type AgentStep string

// The steps.
const (
	WriteSpec     AgentStep = "spec"
	WriteContract AgentStep = "contract"
	Develop       AgentStep = "develop"
	Repair        AgentStep = "repair"
	ReviewWork    AgentStep = "review"
	SuggestTriage AgentStep = "triage"
	Summarize     AgentStep = "summarize"
	Advise        AgentStep = "advise"
)

// Checkpoints counts the boxes in a task's plan.
type Checkpoints struct {
	Done  int `json:"done"`
	Total int `json:"total"`
}

// Open is the number that are not ticked.
func (c Checkpoints) Open() int { return c.Total - c.Done }
