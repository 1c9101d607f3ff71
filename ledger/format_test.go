package ledger

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"flow/schemas"
	sm "flow/statemachine"
)

func TestEveryEventHasOneType(t *testing.T) {
	var named []sm.Event
	for _, detail := range allDetails() {
		named = append(named, detail.Event())
	}
	if got, want := slices.Sorted(slices.Values(named)), slices.Sorted(slices.Values(sm.Events())); !slices.Equal(got, want) {
		t.Errorf("the types name %v, and the rules %v", got, want)
	}
}

// fullData has something under every key.
func fullData() storedData {
	return storedData{
		Title: "title", Origin: &Origin{URL: "url"}, Order: &Order{}, Type: "bug", Complexity: "large", Text: "text",
		Reason: "reason", Missing: []string{"missing"}, Requirement: "R1", Rule: "rule",
		Finding: &Finding{Severity: "error"}, Approvals: []Approval{{SHA256: contractSum}},
		Freeze: &Freeze{Spec: contractSum, Contract: contractSum}, Workspace: &Workspace{Branch: "branch"},
		Clone: CloneID(object[:32]), Binding: &bound, Base: object, Checks: runThat(Passed).Checks, Files: []string{"file"},
		Agent: &AgentRun{Step: Develop}, Checkpoints: &Checkpoints{Total: 1}, Review: &Review{Prompt: contractSum},
		Refers: "01ARZ3NDEKTSV4RRFFQ69G5FAV", Objection: "O1", MaxAttempts: 3, Commit: otherTree.Tree, Resolution: Abandoned, SavedRef: "ref",
		Evidence: []Evidence{{Path: "path", SHA256: contractSum}},
	}
}

func TestEveryFieldOfEveryTypeIsStored(t *testing.T) {
	full := fullData()
	for _, name := range sm.Events() {
		detail := full.detail(name)
		for _, field := range reflect.VisibleFields(reflect.TypeOf(detail)) {
			if reflect.ValueOf(detail).FieldByIndex(field.Index).IsZero() {
				t.Errorf("%T.%s is not read", detail, field.Name)
			}
		}
		line, err := json.Marshal(Event{
			Version: formatVersion, ID: full.Refers, Task: task, Actor: owner, State: sm.Closed, Name: name, Detail: detail,
		})
		var read Event
		if err != nil || json.Unmarshal(line, &read) != nil || !reflect.DeepEqual(read.Detail, detail) {
			t.Errorf("%#v comes back as %#v: %v", detail, read.Detail, err)
		}
		if violations, err := schemas.Event.Validate(line); err != nil || len(violations) > 0 {
			t.Errorf("%s: %v, %v", name, violations, err)
		}
	}
}

// A type that lacked a method would still compile, and its checks or evidence would escape the audit.
func TestWhatEventsShareIsReadFromEachThatHasIt(t *testing.T) {
	full := fullData()
	for _, name := range sm.Events() {
		detail := full.detail(name)
		stored, err := storedDataOf(detail)
		if err != nil {
			t.Fatal(err)
		}
		_, hasBinding := BindingOf(detail)
		_, hasAgent := AgentOf(detail)
		failure, isFailure := detail.(Failure)
		_, counts := name.CountsAgainst()
		for what, agrees := range map[string]bool{
			"checks":   len(ChecksOf(detail)) == len(stored.Checks),
			"evidence": len(EvidenceOf(detail)) == len(stored.Evidence),
			"reason":   ReasonOf(detail) == stored.Reason,
			"binding":  hasBinding == (stored.Binding != nil),
			"agent":    hasAgent == (stored.Agent != nil),
			"attempt":  isFailure == counts && (!isFailure || failure.Limit() == 3 && failure.WithLimit(5).Limit() == 5),
		} {
			if !agrees {
				t.Errorf("%T is wrong about its %s", detail, what)
			}
		}
	}
}

func TestStoredLinesAreWrittenBackByteForByte(t *testing.T) {
	logs, _ := filepath.Glob("../cmd/flow/testdata/format1/ledger/tasks/*/" + eventsFile)
	example, _ := filepath.Glob("../.flow.example/tasks/*/" + eventsFile)
	if len(logs) == 0 || len(example) == 0 {
		t.Fatalf("found %v and %v", logs, example)
	}
	for _, path := range slices.Concat(logs, example) {
		log, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(log) {
			var event Event
			if err := json.Unmarshal(line, &event); err != nil {
				t.Fatal(err)
			}
			if written, err := event.line(); err != nil || !bytes.Equal(written, line) {
				t.Errorf("%s:\n%swas written as\n%s%v", path, line, written, err)
			}
		}
	}
}
