package gate

import (
	"crypto/sha256"
	"fmt"

	"flow/hygiene"
	"flow/internal/text"
	"flow/ledger"
)

// maxFindings bounds those in the record of one check. Its log has them all.
const maxFindings = 100

// NewFinding returns a finding of something that flow saw by running things.
// Its fingerprint takes in content, so a waiver holds for as long as that stays the same.
func NewFinding(rule string, severity hygiene.Severity, path, message string, content ...string) ledger.Finding {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", rule, path, content))
	return ledger.Finding{
		Rule: rule, Severity: string(severity), Path: path, Message: text.Line(message), Fingerprint: fmt.Sprintf("%x", sum[:6]),
	}
}

// FirstFindings returns as many of the findings as the record of one check may hold.
func FirstFindings(findings []ledger.Finding) []ledger.Finding {
	return findings[:min(len(findings), maxFindings)]
}
