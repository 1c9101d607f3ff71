package ledger_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"

	"flow/ledger"
)

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "example")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	check(exec.Command("git", "init", "-q", dir).Run())

	tasks, err := ledger.Open(ctx, dir, ledger.Options{})
	check(err)
	_, err = tasks.Create(ctx, "UP-1", ledger.Entry{Actor: "human:ann", Detail: ledger.Ingested{Title: "Export as CSV"}}, nil)
	check(err)
	record, err := tasks.Append(ctx, "UP-1",
		ledger.Entry{Actor: "claude:dev", Detail: ledger.Triaged{Type: "feature", Complexity: "small"}},
		ledger.Entry{Actor: "claude:dev", Detail: ledger.Noted{Text: "Excel wants a BOM."}},
	)
	check(err)

	fmt.Println(record.Title, "is", record.State)
	note := ledger.Last[ledger.Noted](record)
	fmt.Println(note.Actor, "noted:", note.Detail.Text)
	fmt.Println(record.Allows(ledger.Entry{Actor: "claude:dev", Detail: ledger.TaskAbandoned{Reason: "too hard"}}))
	// Output:
	// Export as CSV is triaged
	// claude:dev noted: Excel wants a BOM.
	// event "abandoned" by "claude:dev" in state "triaged": only a person may decide it
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
