package hygiene_test

import (
	"fmt"

	"flow/hygiene"
)

// Check finds that a change skips a test which used to run.
func Example() {
	version := func(content string) *hygiene.Version {
		return &hygiene.Version{Path: "cart_test.go", Content: []byte(content), Size: int64(len(content))}
	}
	before := version(`package cart

func TestTotal(t *testing.T) {
	checkTotal(t, 6)
}`)
	after := version(`package cart

func TestTotal(t *testing.T) {
	t.Skip("flaky")
	checkTotal(t, 6)
}`)

	diff := hygiene.Diff{Files: []hygiene.File{{Before: before, After: after}}}
	report := hygiene.Check(diff, hygiene.Options{})
	for _, finding := range report.Findings {
		fmt.Printf("%s:%d: %s: %s\n", finding.Path, finding.Line, finding.Rule, finding.Message)
	}
	fmt.Println("passed:", report.Passed())

	// A task's spec can allow the change.
	task := &hygiene.Task{ID: "UP-1", TestChanges: []string{"TestTotal"}}
	fmt.Println("passed with an excuse:", hygiene.Check(diff, hygiene.Options{Task: task}).Passed())

	// Output:
	// cart_test.go:4: test-skipped: TestTotal skips
	// passed: false
	// passed with an excuse: true
}
