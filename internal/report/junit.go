package report

import (
	"encoding/xml"

	"flow/ledger"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Seconds float64    `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (s *junitSuite) add(class, name string, check ledger.Check) {
	added := junitCase{Name: name, Class: s.Name + "." + class, Seconds: float64(check.DurationMS) / 1000}
	switch note := (&junitNote{Message: check.Summary, Text: check.Excerpt}); check.Status {
	case ledger.Passed:
	case ledger.Failed, ledger.Flaky:
		added.Failure = note
		s.Failures++
	case ledger.Skipped, ledger.NotRun, ledger.NotShown:
		added.Skipped = note
		s.Skipped++
	default:
		added.Error = note
		s.Errors++
	}
	s.Cases = append(s.Cases, added)
	s.Tests++
}

// JUnit has a case for each gate and requirement, and one for the verdict, so that evidence which no longer holds is never green.
func (e *Evidence) JUnit() (string, error) {
	suite := junitSuite{Name: string(e.ID)}
	for _, gate := range e.Gates {
		suite.add("gates", gate.Name, gate)
	}
	for _, requirement := range e.Requirements {
		check := ledger.Check{Status: ledger.NotRun, Summary: "not run"}
		if requirement.After != nil {
			check = *requirement.After
		}
		suite.add("requirements", requirement.ID+": "+requirement.Statement, check)
	}
	review := ledger.Check{Status: ledger.NotRun, Summary: "not reviewed"}
	for _, given := range e.Reviews {
		review = ledger.Check{Status: passedIf(given.Passed), Summary: "by " + string(given.By), Excerpt: given.Reason}
	}
	suite.add("flow", "review", review)
	suite.add("flow", "verdict", ledger.Check{Status: passedIf(e.Verdict.Passes()), Summary: string(e.Verdict), Excerpt: e.Why})
	document, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	return xml.Header + string(document) + "\n", err
}

func passedIf(passed bool) ledger.CheckStatus {
	if passed {
		return ledger.Passed
	}
	return ledger.Failed
}
