package contract_test

import (
	"fmt"
	"log"

	"flow/contract"
)

// A contract is drafted from a spec, and is fit to be frozen once each requirement has a command.
func Example() {
	spec, err := contract.ParseSpec([]byte(`# Discounts

### R1: A code takes ten percent off
#### Scenario: a cart of 100 costs 90

### R2: An expired code is refused
#### Scenario: a code from last year
`))
	if err != nil {
		log.Fatal(err)
	}
	draft := contract.Draft("UP-412", spec, nil)
	for _, check := range draft.Requirements {
		fmt.Printf("%s (%s): %s\n", check.ID, check.Kind, check.Statement)
	}

	draft.Requirements[0].Command = "go test -run TestDiscount ./..."
	_, err = draft.Validate("UP-412", spec)
	fmt.Println(err)

	draft.Requirements[1].Command = "go test -run TestExpired ./..."
	_, err = draft.Validate("UP-412", spec)
	fmt.Println("valid:", err == nil)

	// Output:
	// R1 (new): A code takes ten percent off
	// R2 (new): An expired code is refused
	// requirements[1].command: R2 has no command; write one that exits 0 only when the requirement is met, or set "kind" to "manual"
	// valid: true
}
