package intake_test

import (
	"fmt"
	"strings"
	"testing"

	"flow/internal/handler/intake"
	"flow/internal/projecttest"
	"flow/internal/tracker"
	"flow/ledger"
)

func TestAnExportOrdersItsTasks(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	const (
		header = "key,title,status,priority,depends on\n"
		others = "B,b,,,\nC,c,Done,,\nD,d,,,\n"
	)
	// Each row builds on those before it.
	for _, test := range []struct {
		name    string
		person  intake.OrderChange // to A, before the intake
		content string
		order   string // of A afterwards
		report  string
	}{
		{name: "links ahead, to a closed and to a missing ticket", content: header + "A,a,,high,B;C;Z\n" + others,
			order: "1 [B]", report: "B created, A created, D created, closed c, A lacks Z"},
		{name: "a changed priority", content: header + "A,a,,low,B\n" + others, order: "3 [B]", report: "A changed, closed c"},
		{name: "a person's changes stay", person: intake.OrderChange{Priority: "0", After: []string{"D"}, NotAfter: []string{"B"}},
			content: header + "A,a,,low,B\n" + others, order: "0 [D]", report: "closed c"},
		{name: "also when the title changes", content: header + "A,a again,,low,B\nB,b,,,\n", order: "0 [D]", report: "A changed"},
		{name: "an export without the columns", content: "key,title\nA,a again\n", order: "0 [D]"},
		{name: "the source changes", content: header + "A,a again,,medium,E\nE,e,,,\n", order: "2 [D E]", report: "E created, A changed"},
		{name: "a link to a task of an earlier intake", content: header + "A,a again,,medium,B\n", order: "2 [D B]", report: "A changed"},
		{name: "a cycle with a person's link", content: header + "D,d,,,A\n", order: "2 [D B]",
			report: "its dependencies make a cycle: D after A after D"},
		{name: "a cycle in the file", content: header + "X,x,,,Y\nY,y,,,X\nW,w,,,X\nV,v,,,\n", order: "2 [D B]",
			report: "V created, its dependencies make a cycle: X after Y after X, its dependencies make a cycle: X after Y after X, it waits for X, which was not taken"},
		{name: "a ticket that has closed", content: header + "A,a again,,medium,B\nB,b,Cancelled,,\n", order: "2 [D]", report: "A changed, closed bB"},
	} {
		if test.person.Priority != "" {
			_, err := intake.Triage(t.Context(), r.Store(), "A", "", "", test.person)
			r.Must(err)
		}
		report, err := intake.IngestFrom(t.Context(), r.Store(), intake.Request{
			Query: tracker.Query{From: "tickets.csv"}, Content: []byte(test.content), Tell: func(string) {},
		})
		if report == nil || (err != nil) != (len(report.Rejects) > 0) {
			t.Fatalf("%s: the error is %v", test.name, err)
		}
		order := r.Load(ledger.TaskID("A")).Order
		if got := fmt.Sprint(order.Rank(), order.After); got != test.order || news(report) != test.report {
			t.Errorf("%s: got %q and %q, want %q and %q", test.name, got, news(report), test.order, test.report)
		}
	}
}

// news returns all of a report but its unchanged tasks.
func news(report *intake.Report) string {
	var parts []string
	for _, imported := range report.Tasks {
		if imported.Result != intake.Unchanged {
			parts = append(parts, fmt.Sprint(imported.ID, " ", imported.Result))
		}
	}
	for _, closed := range report.Closed {
		parts = append(parts, "closed "+closed.Title+string(closed.OpenTask))
	}
	for _, link := range report.Unlinked {
		parts = append(parts, link.Ticket+" lacks "+link.After)
	}
	for _, reject := range report.Rejects {
		why, _, _ := strings.Cut(reject.Why, ";")
		parts = append(parts, why)
	}
	return strings.Join(parts, ", ")
}
