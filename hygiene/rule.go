package hygiene

// RuleName names a rule in the config and in findings.
type RuleName string

// Severity is what a rule's findings do to the verdict.
type Severity string

// An Error fails the check, a Warning is only shown, and a rule that is Off does not run.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Off     Severity = "off"
)

type rule struct {
	name        RuleName
	description string
	severity    Severity
	needsTask   bool
	check       func(*change) []violation
}

// rules lists every rule, in the order in which findings are reported.
func rules() []rule {
	return []rule{
		testDeletedRule(),
		testRenamedRule(),
		testRewordedRule(),
		testSkippedRule(),
		testFocusedRule(),
		testEarlyReturnRule(),
		assertionTrivialRule(),
		assertionCommentedRule(),
		assertionRemovedRule(),
		assertionWeakenedRule(),
		testConfigRule(),
		todoRule(),
		secretRule(),
		envFileRule(),
		coverageRule(),
		scopeRule(),
		ticketRefRule(),
		harnessEditRule(),
		expectationChangedRule(),
		suppressionRule(),
	}
}

// RuleNames lists the rules in the order in which they run.
func RuleNames() []RuleName {
	var names []RuleName
	for _, rule := range rules() {
		names = append(names, rule.name)
	}
	return names
}

// Description says in a sentence what the rule objects to.
func (n RuleName) Description() string {
	for _, rule := range rules() {
		if rule.name == n {
			return rule.description
		}
	}
	return ""
}

// severityUnder ignores a value that it does not know, so that a typing slip
// cannot switch a rule off.
func (r rule) severityUnder(options Options) Severity {
	switch severity := options.Severities[r.name]; severity {
	case Error, Warning, Off:
		return severity
	default:
		return r.severity
	}
}
