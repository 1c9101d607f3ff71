package ledger

import sm "flow/statemachine"

// SpecImported records that flow wrote the spec from files elsewhere.
type SpecImported struct {
	Files []string // from the task's folder
}

// Event implements Detail.
func (SpecImported) Event() sm.Event { return sm.SpecImported }

// SpecAccepted records that the spec is valid.
type SpecAccepted struct{}

// Event implements Detail.
func (SpecAccepted) Event() sm.Event { return sm.SpecAccepted }

// SpecRejected is a spec that an agent wrote, and that will not do.
type SpecRejected struct {
	Reason      string
	MaxAttempts int
}

// Event implements Detail.
func (SpecRejected) Event() sm.Event { return sm.SpecRejected }

// Limit implements Failure.
func (d SpecRejected) Limit() int { return d.MaxAttempts }

// WithLimit implements Failure.
func (d SpecRejected) WithLimit(maxAttempts int) Failure {
	d.MaxAttempts = maxAttempts
	return d
}

func (d SpecRejected) reason() string { return d.Reason }

// SpecChanged records that the spec is no longer what was frozen.
type SpecChanged struct{}

// Event implements Detail.
func (SpecChanged) Event() sm.Event { return sm.SpecChanged }

// ContractDrafted records that flow wrote contract.json from the spec.
type ContractDrafted struct{}

// Event implements Detail.
func (ContractDrafted) Event() sm.Event { return sm.ContractDrafted }

// ContractFrozen fixes what the task is held to.
type ContractFrozen struct {
	Freeze   Freeze
	Base     string     // the commit that the new checks were tried on
	Checks   []Check    // how they ended there
	Evidence []Evidence // copies of the spec, the contract and any check files
}

// Event implements Detail.
func (ContractFrozen) Event() sm.Event { return sm.ContractFrozen }

func (d ContractFrozen) checks() []Check      { return d.Checks }
func (d ContractFrozen) evidence() []Evidence { return d.Evidence }

// ContractRejected is a contract that an agent wrote, and that will not do.
type ContractRejected struct {
	Reason      string
	MaxAttempts int
}

// Event implements Detail.
func (ContractRejected) Event() sm.Event { return sm.ContractRejected }

// Limit implements Failure.
func (d ContractRejected) Limit() int { return d.MaxAttempts }

// WithLimit implements Failure.
func (d ContractRejected) WithLimit(maxAttempts int) Failure {
	d.MaxAttempts = maxAttempts
	return d
}

func (d ContractRejected) reason() string { return d.Reason }

// ContractChanged records that the contract is no longer what was frozen.
type ContractChanged struct{}

// Event implements Detail.
func (ContractChanged) Event() sm.Event { return sm.ContractChanged }

// Approved is a person's consent to exact texts.
type Approved struct {
	Approvals []Approval
	Clone     CloneID // the one that it holds in; Append fills it in
}

// Event implements Detail.
func (Approved) Event() sm.Event { return sm.Approved }
