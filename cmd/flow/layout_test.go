package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// mayImport lists what each package, with those under it, may import of flow's
// own. internal/text, which imports nothing of flow's, is open to all but the state machine.
var mayImport = map[string]string{
	"internal/report":      "statemachine ledger",
	"statemachine":         "",
	"schemas":              "",
	"contract":             "schemas",
	"hygiene":              "",
	"ledger":               "statemachine schemas internal/git internal/seam",
	"worktree":             "internal/git internal/proc",
	"internal/text":        "",
	"internal/problem":     "",
	"internal/seam":        "",
	"internal/simulation":  "",
	"internal/portability": "",
	"internal/ports":       "",
	"internal/proc":        "",
	"internal/redact":      "",
	"internal/testrun":     "",
	"internal/searchpath":  "internal/proc",
	"internal/stack":       "internal/proc",
	"internal/agent":       "internal/proc",
	"internal/review":      "ledger schemas",
	"internal/runner":      "statemachine ledger internal/engine",
	"internal/guard":       "statemachine ledger contract hygiene internal/config internal/engine internal/git internal/proc",
	"internal/tracker":     "internal/proc",
	"internal/localmodel":  "ledger",
	"internal/git":         "internal/proc",
	"internal/hooks":       "internal/git internal/proc",
	"internal/config":      "schemas hygiene",
	"internal/gate":        "ledger internal/proc internal/redact internal/testrun",
	"internal/engine":      "statemachine ledger contract hygiene worktree internal/ports internal/agent internal/localmodel internal/tracker internal/review internal/config internal/gate internal/git internal/proc internal/redact internal/stack internal/testrun internal/hooks internal/seam schemas internal/report internal/searchpath",
	"internal/cockpit":     "statemachine ledger hygiene internal/engine internal/gate internal/runner internal/hooks",
	"internal/demo":        "statemachine ledger internal/engine internal/cockpit internal/runner",
	"cmd/flow":             "statemachine ledger hygiene internal/engine internal/cockpit internal/demo internal/report schemas internal/tracker internal/guard internal/runner internal/proc internal/hooks",
}

// doors lists the only packages that may import a library.
var doors = map[string]string{
	"github.com/urfave/cli": "cmd/flow",
	"github.com/go-git":     "internal/git",
	"os/exec":               "internal/proc",
}

func TestImportDirections(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "flow/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		owner := ownerOf(fields[0])
		if owner == "" {
			t.Errorf("%s has no place in the layout", fields[0])
		}
		for _, imported := range fields[1:] {
			if !allowed(owner, imported) {
				t.Errorf("%s may not import %s", fields[0], imported)
			}
		}
	}
}

func allowed(owner, imported string) bool {
	for library, door := range doors {
		if strings.HasPrefix(imported, library) {
			return owner == door
		}
	}
	switch target := ownerOf(imported); {
	case owner == "statemachine":
		return target == "" && !strings.Contains(imported, ".") && !slices.Contains([]string{"os", "time", "io", "net"}, imported)
	case target == "" || target == owner || target == "internal/text" || target == "internal/problem":
		return true
	default:
		return slices.Contains(strings.Fields(mayImport[owner]), target)
	}
}

func ownerOf(importPath string) string {
	for owner := range mayImport {
		if strings.HasPrefix(importPath+"/", "flow/"+owner+"/") {
			return owner
		}
	}
	return ""
}
