package gate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/ledger"
)

func TestALongLogKeepsItsStartAndItsEnd(t *testing.T) {
	r := runnerAfter(t, "true")
	for _, filler := range []string{"yes 0123456789 | head -c 5000000", "head -c 5000000 /dev/zero | tr '\\0' x"} {
		line := "echo START; " + filler + "; echo END"
		shared := []Step{{Command: line, Kind: ledger.GateCheck}, {Command: line, Kind: ledger.RequirementCheck}}
		for _, check := range r.Run(t.Context(), Battery{Steps: shared}).Checks {
			content, err := os.ReadFile(filepath.Join(r.LogRoot, check.Log))
			if err != nil || check.Status != ledger.Passed || ledger.DigestOf(content) != check.LogSHA256 {
				t.Fatalf("%s: got %+v, %v", filler, check, err)
			}
			log := string(content)
			if len(log) > maxLog || !strings.Contains(log[:100], "START\n") || !strings.HasSuffix(log, "END\n") || !strings.Contains(log, "left out") {
				t.Errorf("%s: the log of the %s has %d bytes, from %q to %q", filler, check.Kind, len(log), log[:100], log[len(log)-20:])
			}
		}
	}
}

func TestAFailureInThePartThatIsCutStillCounts(t *testing.T) {
	const filler = "yes $(printf %0999d 0) | head -n 2500; "
	line := filler + `printf '%s\n' '=== RUN   TestA' '--- FAIL: TestA (0.00s)' FAIL; printf 'FAIL\tshop\t0.1s\n'; ` + filler
	if check := runnerAfter(t, "true").One(t.Context(), Step{Command: line, RunsTests: true}); check.Status != ledger.Failed {
		t.Errorf("it is %s: %s", check.Status, check.Summary)
	}
}

func TestOutputWithoutEndIsStopped(t *testing.T) {
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = log.Close() }()
	ctx, stop := withOutputLimit(t.Context(), log, 3)
	defer stop()
	if _, err := log.WriteString("more"); err != nil {
		t.Fatal(err)
	}
	<-ctx.Done()
	if !errors.Is(context.Cause(ctx), errFlood) {
		t.Errorf("the cause is %v", context.Cause(ctx))
	}
}
