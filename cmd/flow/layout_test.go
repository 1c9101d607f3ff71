package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// rows is the layout. A package may import those in the rows above its own, and those before it in its row.
// A name stands for the packages under it too.
var rows = []string{
	"statemachine schemas",
	"internal/text internal/problem internal/seam internal/proc internal/git internal/shell " +
		"internal/envfile internal/secrets internal/redact internal/disk internal/lock internal/clone internal/ports internal/signers",
	"internal/confine internal/gitview internal/relay",
	"internal/host",
	"ledger contract hygiene worktree",
	"internal/config internal/testrun internal/regression internal/gate internal/stack internal/agent " +
		"internal/review internal/tracker internal/localmodel internal/hooks internal/searchpath " +
		"internal/canary internal/report internal/mutation internal/detect",
	"internal/project internal/next internal/diff internal/task internal/terms internal/workspace internal/obligation internal/agentrun",
	"internal/verify",
	"internal/handler/status internal/handler/review internal/handler/sync internal/handler/land internal/handler/intake " +
		"internal/handler/advance internal/handler/setup internal/handler/ci internal/runner internal/kickoff internal/inbox internal/guard internal/mcp",
	"internal/ui internal/demo cmd/flow",
	"internal/manualtest internal/projecttest internal/simulation internal/portability", // only tests use these
}

// only narrows what a package may import of flow's own to less than its row allows.
// It may always import internal/text and internal/problem, if they come before it.
var only = map[string]string{
	"schemas":             "",
	"internal/seam":       "",
	"internal/proc":       "",
	"internal/git":        "internal/proc",
	"internal/signers":    "internal/git internal/proc",
	"internal/shell":      "",
	"internal/envfile":    "",
	"internal/secrets":    "",
	"internal/redact":     "internal/secrets",
	"ledger":              "statemachine schemas internal/git internal/seam internal/disk internal/lock internal/clone internal/redact internal/signers",
	"contract":            "schemas",
	"hygiene":             "internal/shell internal/host internal/envfile internal/secrets internal/redact",
	"worktree":            "internal/git internal/proc internal/envfile",
	"internal/config":     "schemas hygiene internal/host",
	"internal/testrun":    "internal/shell",
	"internal/gate":       "ledger contract hygiene internal/proc internal/redact internal/testrun",
	"internal/stack":      "internal/proc internal/envfile",
	"internal/agent":      "internal/proc internal/host",
	"internal/review":     "ledger schemas",
	"internal/tracker":    "internal/proc",
	"internal/localmodel": "ledger",
	"internal/hooks":      "internal/git internal/proc internal/host",
	"internal/searchpath": "internal/proc",
	"internal/detect":     "internal/config internal/git internal/shell",
	"internal/canary":     "hygiene",
	"internal/report":     "statemachine ledger",

	// Without internal/task it has no way to write to the ledger.
	"internal/handler/status": "statemachine ledger hygiene internal/redact internal/host internal/config internal/tracker internal/report " +
		"internal/project internal/next internal/diff internal/terms internal/obligation internal/verify",
}

// doors lists the only packages that may import a library, with those under them.
var doors = map[string]string{
	"github.com/modelcontext":  "internal/mcp",
	"github.com/urfave/cli":    "cmd/flow",
	"charm.land/bubbletea":     "internal/ui",
	"github.com/go-git":        "internal/git",
	"github.com/gofrs/flock":   "internal/lock",
	"github.com/joho/godotenv": "internal/envfile",
	"github.com/zricethezav":   "internal/secrets",
	"mvdan.cc/sh":              "internal/shell",
	"os/exec":                  "internal/proc cmd/flow/internal internal/projecttest",
}

func TestImportDirections(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "flow/...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		if placeOf(fields[0]) < 0 {
			t.Errorf("%s has no place in the layout", fields[0])
			continue
		}
		for _, imported := range fields[1:] {
			if !mayImport(fields[0], imported) {
				t.Errorf("%s may not import %s", fields[0], imported)
			}
		}
	}
}

func TestTheLayoutRefuses(t *testing.T) {
	for _, pair := range [][2]string{
		{"flow/internal/project", "flow/internal/task"},
		{"flow/internal/verify", "flow/internal/handler/land"},
		{"flow/internal/handler/status", "flow/internal/task"},
		{"flow/hygiene/internal/claims", "flow/ledger"},
		{"flow/statemachine", "time"},
		{"flow/internal/guard", "mvdan.cc/sh/v3/syntax"},
		{"flow/cmd/flow", "os/exec"},
		{"flow/cmd/flow", "flow/internal/projecttest"},
	} {
		if mayImport(pair[0], pair[1]) {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}

func mayImport(importer, imported string) bool {
	for library, owners := range doors {
		if strings.HasPrefix(imported, library) {
			return slices.ContainsFunc(strings.Fields(owners), func(owner string) bool { return isUnder(importer, owner) })
		}
	}
	from, to := placeOf(importer), placeOf(imported)
	if order()[from] == "statemachine" { // it is pure
		return to < 0 && !strings.Contains(imported, ".") && !slices.Contains([]string{"os", "time", "io", "net"}, imported)
	}
	if to < 0 || to == from {
		return true
	}
	narrowed, isNarrowed := only[order()[from]]
	listed := slices.Contains(strings.Fields(narrowed+" internal/text internal/problem"), order()[to])
	return to < from && (!isNarrowed || listed)
}

func order() []string { return strings.Fields(strings.Join(rows, " ")) }

// placeOf returns a package's position in the layout, or -1.
func placeOf(importPath string) int {
	return slices.IndexFunc(order(), func(name string) bool { return isUnder(importPath, name) })
}

func isUnder(importPath, name string) bool {
	return strings.HasPrefix(importPath+"/", "flow/"+name+"/")
}
