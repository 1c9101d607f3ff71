package ledger

import "flow/internal/text"

// Approval is a person's consent to one exact text.
type Approval struct {
	Requirement string `json:"requirement,omitempty"` // empty for the spec and the contract as a whole
	SHA256      Digest `json:"sha256"`                // for those, the one that the freeze will record
}

// ManualApproval is consent to a requirement with this statement being checked by hand.
func ManualApproval(requirement, statement string) Approval {
	return approvalOf(requirement, "manual "+statement)
}

// CommandApproval is consent to running this command, which has side effects.
func CommandApproval(requirement, command string) Approval {
	return approvalOf(requirement, "command "+command)
}

func approvalOf(requirement, subject string) Approval {
	return Approval{Requirement: requirement, SHA256: DigestOf(text.Normalize([]byte(subject)))}
}
