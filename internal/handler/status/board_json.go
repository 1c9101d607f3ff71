package status

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"flow/internal/next"
	"flow/internal/project"
	"flow/internal/text"
	"flow/ledger"
)

// BoardJSON returns BoardOf as a document, with a task on each line. Agents ask for it all
// day, so it copies the tasks from the index and decodes only those that may need a person.
func BoardJSON(ctx context.Context, p *project.Project) ([]byte, error) {
	rows, facts, err := readBoard(ctx, p)
	if err != nil {
		return nil, err
	}
	var decoded []ledger.Task
	var lanes [Done + 1][]ledger.Row
	for _, row := range rows {
		var step next.Step
		if len(facts.Diverged) > 0 || row.Blocked || mayRunCommands(row.State) {
			task, err := row.Task()
			if err != nil {
				return nil, fmt.Errorf("read a task from the index: %w", err)
			}
			decoded = append(decoded, task)
			step = facts.nextStepOf(ctx, p, &task)
		}
		lane := facts.laneOf(row.ID, row.State, step)
		lanes[lane] = append(lanes[lane], row)
	}
	facts.Overlaps = findOverlaps(ctx, p, decoded)
	rest, err := text.JSON(facts, "  ")
	if err != nil {
		return nil, fmt.Errorf("write the board out: %w", err)
	}

	const usualRow = 600 // bytes
	document := make([]byte, 0, usualRow*len(rows))
	document = append(document, "{\n  \"tasks\": ["...)
	for i, row := range slices.Concat(lanes[:]...) {
		if i > 0 {
			document = append(document, ',')
		}
		document = append(document, "\n    "...)
		document = row.AppendJSON(document)
	}
	document = append(document, "\n  ],"...)
	return append(document, bytes.TrimPrefix(rest, []byte("{"))...), nil
}
