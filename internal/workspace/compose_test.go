package workspace

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"flow/internal/stack"
	"flow/ledger"
)

func TestOnlyTheProjectsOwnFaultFailsAStack(t *testing.T) {
	tests := []struct {
		err         error
		want        ledger.CheckStatus
		interrupted bool
	}{
		{nil, ledger.Passed, false},
		{fmt.Errorf("up: %w", &stack.ProjectError{}), ledger.Failed, false},
		{errors.New("the disk is full"), ledger.Errored, false},
		{fmt.Errorf("up: %w", context.Canceled), ledger.Errored, true},
	}
	for _, test := range tests {
		if got := stackResult(test.err); got.Status != test.want || (got.Summary == ledger.Interrupted) != test.interrupted {
			t.Errorf("%v: got %+v", test.err, got)
		}
	}
}
