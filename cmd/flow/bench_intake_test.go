//go:build linux

package main

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkIntake takes 100 and 1,000 tickets from a CSV file, each time into an empty ledger.
func BenchmarkIntake(b *testing.B) {
	w := newWorkbench(b)
	intake := func(name string, tickets int) trial {
		var rows strings.Builder
		rows.WriteString("Key,Title,Description,Priority,Labels\n")
		for i := range tickets {
			fmt.Fprintf(&rows, "UP-%[1]d,Ticket %[1]d,\"%[2]s\",High,bug\n", i+1, strings.Repeat("The total is wrong, again.\n", 20))
		}
		return trial{name, func(int) cost {
			fresh := w.another(b)
			fresh.write(b, "tickets.csv", rows.String())
			fresh.run(b, w.flow, "init")
			fresh.run(b, "sync") // or flow would wait for what others have written
			return fresh.run(b, w.flow, "ingest", "--from", "tickets.csv")
		}}
	}
	const few, many = "ingest, 100 tickets", "ingest, 1,000 tickets"
	timings := race(b, w.version(b), intake(few, 100), intake(many, 1000))
	reportRatio(timings, ratio{many, versionTrial, 100})
	reportCPURatio(timings, ratio{many, versionTrial, 0}, ratio{many, few, 15})
}
