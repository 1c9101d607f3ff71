package statemachine

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"flow/internal/manualtest"
)

func TestTheReferenceOfEvents(t *testing.T) {
	deciders := map[decider]string{
		caller: "a caller", anyone: "a caller or the local model", person: "a person", reviewer: "a person or the reviewer",
		verifier: "`" + string(Verifier) + "`", bookkeeper: "`" + string(Bookkeeper) + "`",
	}
	effects := map[attemptRule]string{countAttempt: "costs an attempt", halt: "blocks the task", startAfresh: "clears all attempts"}
	meanings := meaningsOfEvents(t)
	page := manualtest.Header("Event", "Decided by", "Effect", "Meaning")
	for _, r := range table {
		var effect []string
		if r.to != "" {
			effect = append(effect, "to "+string(r.to))
		}
		if effects[r.attempts] != "" {
			effect = append(effect, effects[r.attempts])
		}
		if meanings[r.event] == "" || deciders[r.decider] == "" {
			t.Fatalf("%s needs a comment on its type in the ledger, and a name for its decider here", r.event)
		}
		page += manualtest.Row("`"+string(r.event)+"`", deciders[r.decider], strings.Join(effect, "; "), meanings[r.event])
	}
	manualtest.Generated(t, "../docs/reference/events.md", page)
}

// meaningsOfEvents returns the comment on each event's type in the ledger, less the name that it starts with.
func meaningsOfEvents(t *testing.T) map[Event]string {
	files, err := filepath.Glob("../ledger/detail_*.go")
	if err != nil {
		t.Fatal(err)
	}
	source := ""
	for _, file := range append(files, "events.go") {
		content, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		source += string(content)
	}
	meanings := map[Event]string{}
	for _, method := range regexp.MustCompile(`func \((\w+)\) Event\(\) sm.Event \{ return sm.(\w+) }`).FindAllStringSubmatch(source, -1) {
		name := regexp.MustCompile(`\t` + method[2] + ` +Event = "(\w+)"`).FindStringSubmatch(source)
		comment := regexp.MustCompile(`// ` + method[1] + ` (?:is |records that )?((?:.*\n//)*.*)\ntype `).FindStringSubmatch(source)
		if name != nil && comment != nil {
			meanings[Event(name[1])] = manualtest.Capital(strings.NewReplacer("\n//", "").Replace(comment[1]))
		}
	}
	return meanings
}
