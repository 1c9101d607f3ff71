package projecttest

import (
	"fmt"
	"path/filepath"
	"strings"

	"flow/internal/handler/advance"
	"flow/internal/handler/intake"
	"flow/internal/handler/review"
	"flow/ledger"
	sm "flow/statemachine"
)

// Spec has one requirement, R1.
const Spec = "### R1: It works\n#### Scenario: always\nThe file is there.\n"

// DoneFile is what the contract of a Triaged task asks for.
const DoneFile = "done.txt"

// Load returns a task as it is now.
func (r *Repo) Load(id ledger.TaskID) *ledger.Record {
	r.t.Helper()
	record, err := r.Project().Load(id)
	r.Must(err)
	return record
}

// Triaged makes a triaged task that has Spec, and a contract whose one check looks for DoneFile.
// A test may rewrite either before it goes on.
func (r *Repo) Triaged(id ledger.TaskID) *ledger.Record {
	r.t.Helper()
	_, err := intake.Ingest(r.t.Context(), r.Store(), intake.Ticket{ID: string(id), Title: "Work on " + string(id)})
	r.Must(err)
	_, err = intake.Triage(r.t.Context(), r.Store(), id, "feature", "small", intake.OrderChange{})
	r.Must(err)
	record := r.Load(id)
	r.Write(record.Path(ledger.SpecFile), Spec)
	r.WriteContract(id, `{"id": "R1", "statement": "It works", "command": "test -f `+DoneFile+`"}`)
	return record
}

// WriteContract gives a task a contract with these requirements, each a JSON object.
func (r *Repo) WriteContract(id ledger.TaskID, requirements ...string) {
	r.t.Helper()
	source := fmt.Sprintf(`{"version": 1, "task": %q, "requirements": [%s]}`, id, strings.Join(requirements, ", "))
	r.Write(r.Load(id).Path(ledger.ContractFile), source)
}

// Advance takes a task that exists to a state, as Person. On the way it writes DoneFile and passes the review.
func (r *Repo) Advance(id ledger.TaskID, to sm.State) *ledger.Record {
	r.t.Helper()
	record := r.Load(id)
	for ; record.State.Before(to); record = r.Load(id) {
		if record.State == sm.Developing {
			r.Write(filepath.Join(record.Worktree, DoneFile), "done\n")
		}
		var err error
		if record.State == sm.Verifying {
			_, err = review.ByHand(r.t.Context(), r.Store(), id, true, "")
		} else {
			_, err = advance.Advance(r.t.Context(), r.Store(), id, "")
		}
		r.Must(err)
	}
	return record
}

// TaskIn is Triaged and then Advance.
func (r *Repo) TaskIn(id ledger.TaskID, state sm.State) *ledger.Record {
	r.t.Helper()
	r.Triaged(id)
	return r.Advance(id, state)
}
