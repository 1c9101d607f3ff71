package hygiene

import (
	"fmt"
	"strings"
	"testing"
)

// longTest is a Go test with some assertions, each written by a format that is given its number.
func longTest(count int, format string) string {
	var source strings.Builder
	for i := range count {
		fmt.Fprintf(&source, "\t"+format+"\n", i)
	}
	return header + "func TestTotal(t *testing.T) {\n" + source.String() + "}\n"
}

func TestALossIsFoundAnywhereInALongTest(t *testing.T) {
	before := longTest(300, "assert.Equal(t, %[1]d, old(%[1]d).Total)")
	renamed := strings.ReplaceAll(before, "old(", "fresh(")
	if report := Check(edit(before, renamed), Options{}); len(report.Findings) > 0 {
		t.Errorf("got %v", report.Findings)
	}
	// The weaker check also moves far from its place.
	weakened := strings.Replace(renamed, "assert.Equal(t, 7, fresh(7).Total)", "", 1)
	weakened = strings.TrimSuffix(weakened, "}\n") + "assert.NotNil(t, old(7).Total)\n}\n"
	if got := Check(edit(before, weakened), Options{}).Findings; len(got) != 1 || got[0].Rule != "assertion-weakened" {
		t.Errorf("got %v", got)
	}
}

func TestATestThatIsTooLargeToFollowNeverPasses(t *testing.T) {
	helper := strings.Replace(longTest(250, "assert.Equal(t, %[1]d, got)"), "TestTotal(t *testing.T", "each(t *testing.T, got int", 1)
	before := helper + strings.TrimPrefix(longTest(201, "each(t, total(%d))"), header)
	if Check(edit(before, strings.Replace(before, "each(t, total(200))", "", 1)), Options{}).Passed() {
		t.Error("it passes")
	}
}
