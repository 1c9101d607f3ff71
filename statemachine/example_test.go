package statemachine_test

import (
	"errors"
	"fmt"

	"flow/statemachine"
)

func Example() {
	status := statemachine.Status{State: statemachine.Developing}
	failure := statemachine.Move{Event: statemachine.VerifyFailed, Actor: statemachine.Verifier, MaxAttempts: 2}
	for range 2 {
		var err error
		status, err = status.Apply(failure)
		if err != nil {
			panic(err)
		}
		fmt.Println(status.State, status.Attempts, "blocked:", status.Blocked)
	}

	// May asks the same rules, and moves nothing.
	err := status.May(statemachine.Move{Event: statemachine.TaskResumed, Actor: "claude:dev"})
	if refusal, ok := errors.AsType[*statemachine.Refusal](err); ok {
		fmt.Println(refusal.Reason)
	}
	// Output:
	// developing map[verifying:1] blocked: false
	// developing map[verifying:2] blocked: true
	// only a person may decide it
}
