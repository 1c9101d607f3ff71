package ledger

import (
	"bytes"
	"encoding/json"
	"testing"

	"flow/internal/text"
)

// FuzzEvent offers a line to a task at each point of its life. The line is chained
// on first, since no mutation would get past the hash.
func FuzzEvent(f *testing.F) {
	l := inMemory(f)
	life := entries("ingested triaged specified contract_frozen workspace_assigned development_started verify_failed verify_passed review_passed committed closed reopened note")
	log, err := l.extend(l.blank(task), life)
	if err != nil {
		f.Fatal(err)
	}
	var lines [][]byte
	for line := range bytes.Lines(log) {
		f.Add(uint8(len(lines)), line)
		lines = append(lines, line)
	}
	f.Fuzz(func(t *testing.T, after uint8, line []byte) {
		record := l.blank(task)
		for _, sound := range lines[:int(after)%len(lines)] {
			if err := record.replay(sound); err != nil {
				t.Fatal(err)
			}
		}
		before := asJSON(record.Task)
		if err := record.replay(chained(line, record.head)); err != nil {
			if got := asJSON(record.Task); got != before {
				t.Errorf("a refused line changed\n%s\nto\n%s", before, got)
			}
			return
		}
		if _, err := text.JSON(record.Task, ""); err != nil || len(progress(record)) == 0 {
			t.Errorf("an accepted line leaves no task.json or no progress.md: %v", err)
		}
	})
}

func chained(line []byte, head Digest) []byte {
	var members map[string]json.RawMessage
	if json.Unmarshal(line, &members) == nil && members != nil {
		members["prev"] = json.RawMessage(`"` + head + `"`)
		line, _ = json.Marshal(members) // they have just been parsed
	}
	return append(bytes.Clone(line), '\n')
}
