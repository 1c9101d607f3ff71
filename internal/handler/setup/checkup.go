package setup

import (
	"fmt"
	"slices"

	"flow/internal/problem"
	"flow/internal/text"
	"flow/internal/verify"
	"flow/ledger"
)

// Health is how one thing stands.
type Health string

// Only a fault makes a check-up fail.
const (
	Healthy Health = "ok"
	Notable Health = "note"
	Faulty  Health = "fault"
)

// Diagnosis is one result of a check-up.
type Diagnosis struct {
	Area    string `json:"area"`
	Health  Health `json:"status"`
	Message string `json:"message"`
	Remedy  string `json:"remedy,omitempty"`
}

// Checkup is what Doctor did and found.
type Checkup struct {
	Repairs []ledger.Restoration `json:"repairs"`
	Checks  []Diagnosis          `json:"checks"`
	Faults  int                  `json:"faults"`

	Gates []verify.GateTrial `json:"gates,omitempty"` // only from TryGates
}

// Verdict returns an error if there is a fault.
func (c *Checkup) Verdict() error {
	if c.Faults == 0 {
		return nil
	}
	return problem.Failed.Errorf("found %s", text.Count(c.Faults, "fault"))
}

// area adds the results for one subject to a check-up.
type area struct {
	name    string
	checkup *Checkup
}

func (a area) okf(format string, args ...any) { a.add(Healthy, "", fmt.Sprintf(format, args...)) }

func (a area) notef(remedy, format string, args ...any) {
	a.add(Notable, remedy, fmt.Sprintf(format, args...))
}

func (a area) faultf(remedy, format string, args ...any) {
	a.add(Faulty, remedy, fmt.Sprintf(format, args...))
}

// faultIf adds an error, unless it is nil, as a fault.
func (a area) faultIf(err error) {
	if err != nil {
		trouble := problem.Explain(err)
		a.add(Faulty, trouble.Hint, trouble.Message)
	}
}

// okIfSilent adds that all is well, unless the area has a result already.
func (a area) okIfSilent(message string) {
	if !slices.ContainsFunc(a.checkup.Checks, func(said Diagnosis) bool { return said.Area == a.name }) {
		a.add(Healthy, "", message)
	}
}

func (a area) add(health Health, remedy, message string) {
	a.checkup.Checks = append(a.checkup.Checks, Diagnosis{Area: a.name, Health: health, Message: message, Remedy: remedy})
	if health == Faulty {
		a.checkup.Faults++
	}
}
