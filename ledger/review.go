package ledger

// Review is what a blind reviewer answered.
type Review struct {
	Prompt       Digest      `json:"prompt_sha"`
	Requirements []Judgement `json:"requirements"`
	Objections   []Judgement `json:"objections,omitempty"` // whether each of a person's is met
	Bugs         []Bug       `json:"bugs"`
}

// Judgement is a reviewer's word on one requirement.
type Judgement struct {
	ID       string `json:"id"`
	Proved   bool   `json:"proved"`
	Evidence string `json:"evidence"`
}

// Bug is a fault that a reviewer reported. It counts only with steps to reproduce it.
type Bug struct {
	Summary   string `json:"summary"`
	Path      string `json:"path"`
	Reproduce string `json:"reproduce"`
	Counted   bool   `json:"counted"`
}
