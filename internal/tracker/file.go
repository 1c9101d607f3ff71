package tracker

import (
	"path/filepath"
	"strings"

	"flow/internal/problem"
)

// MaxFile is the most that a file of tickets may hold.
const MaxFile = 256 << 20

// ReadFile reads CSV, JSON, JSON Lines or Markdown, however it was saved. The name may be "-".
func ReadFile(name string, content []byte) (Batch, error) {
	if name == "-" {
		name = "standard input"
	}
	rows, fault := readRows(name, content)
	if fault != nil {
		return Batch{}, badFile(fault.Hint, "%s: %s", name, fault.Message)
	}
	return batchOf(rows), nil
}

func batchOf(rows []fileRow) Batch {
	var batch Batch
	var taken []*fileRow
	titles := titleCount{}
	for i := range rows {
		ticket, why := rows[i].ticket(titles)
		switch {
		case why == "":
			batch.Tickets, taken = append(batch.Tickets, ticket), append(taken, &rows[i])
		case !rows[i].isShelved:
			batch.Rejects = append(batch.Rejects, Reject{Where: rows[i].where, Why: why})
		}
	}
	linkTickets(batch.Tickets, taken)
	return batch
}

func readRows(name string, content []byte) ([]fileRow, *problem.Error) {
	saved, fault := decodeSaved(content)
	if fault != nil {
		return nil, fault
	}
	saved = unfenced(saved)
	start := strings.TrimSpace(saved)
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case trimBlank(start) == "":
		return nil, badFile("Export the tickets again.", "it is empty")
	case extension == ".md" || extension == ".markdown":
		return readMarkdown(saved)
	case startsAsJSON(start):
		return readJSON(saved)
	case extension == ".csv" || extension == ".tsv":
		return readTable(saved)
	case extension == ".json" || extension == ".jsonl" || extension == ".ndjson":
		return readJSON(saved)
	case startsAsMarkdown(start):
		return readMarkdown(saved)
	default:
		return readTable(saved)
	}
}

// unfenced drops a code fence that was copied along with the whole file. Line numbers stay.
func unfenced(saved string) string {
	opening := upTo(saved, "\n")
	inside, closed := strings.CutSuffix(trimBlank(saved), "\n```")
	if !closed || !strings.HasPrefix(opening, "```") || len(inside) < len(opening) {
		return saved
	}
	return inside[len(opening):]
}

func badFile(hint, format string, args ...any) *problem.Error {
	return problem.BadInput.Errorf(format, args...).WithHint("%s", hint)
}
