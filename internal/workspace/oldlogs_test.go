package workspace_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"flow/internal/handler/land"
	"flow/internal/projecttest"
	"flow/ledger"
	sm "flow/statemachine"
)

func TestOnlyTheLastClosedTasksKeepTheirLogs(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	const log, large, other = "artifacts/verify-9/01-tests.log", "artifacts/develop-1/agent.log", "artifacts/kept-1/mine.log"
	records := map[ledger.TaskID]*ledger.Record{"OPEN": r.Triaged("OPEN")}
	r.Write(records["OPEN"].Path(log), "output")
	abandon := func(record *ledger.Record) {
		records[record.ID] = record
		r.Write(record.Path(log), "output")
		r.Write(record.Path(other), "the user's")
		_, err := land.Abandon(t.Context(), r.Store(), record.ID, "not needed")
		r.Must(err)
	}
	for i := range 10 {
		abandon(r.Triaged(ledger.TaskID(fmt.Sprint("T-", i))))
	}
	last := r.TaskIn("LAST", sm.Developing)
	r.Write(last.Path(large), "")
	r.Must(os.Truncate(last.Path(large), 17<<20))
	abandon(last)

	for file, want := range map[string]bool{
		"OPEN " + log: true, "LAST " + log: true, "T-1 " + log: true, "T-0 " + other: true,
		"T-0 " + log: false, "LAST " + large: false,
	} {
		id, name, _ := strings.Cut(file, " ")
		if _, err := os.Stat(records[ledger.TaskID(id)].Path(name)); (err == nil) != want {
			t.Errorf("%s: got %v, want it kept: %t", file, err, want)
		}
	}
}
