package guard_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flow/internal/guard"
	"flow/internal/proc"
	"flow/internal/projecttest"
	"flow/ledger"
)

func TestADeniedActionIsRedactedAndCutShort(t *testing.T) {
	const secret = "made-up-value-0123456789"
	denied := guard.DenialOf(proc.Env{"API_TOKEN=" + secret}, "secrets", "echo "+secret+strings.Repeat(" word", 2000))
	if strings.Contains(denied.Action, secret) || len(denied.Action) > 2100 || !strings.HasPrefix(denied.Action, "echo ") {
		t.Errorf("the action has %d bytes, and begins %.60q", len(denied.Action), denied.Action)
	}
}

func TestDenialsAreLoggedInATaskOrBesideThem(t *testing.T) {
	t.Parallel()
	r := projecttest.New(t, "")
	r.Triaged("A")
	s := r.StoreAs("claude:dev")
	denied := ledger.Denied{Guard: "ledger", Action: "rm events.jsonl"}

	r.Must(guard.LogDenial(t.Context(), s, "A", denied))
	if logged := ledger.All[ledger.Denied](r.Load("A")); len(logged) != 1 || logged[0].Detail != denied || logged[0].By != "claude:dev" {
		t.Errorf("the task's log has %+v", logged)
	}

	for range 2 {
		r.Must(guard.LogDenialOutsideTasks(t.Context(), s.Project, denied))
	}
	content, err := os.ReadFile(filepath.Join(r.Dir, ledger.DirName, "denials.jsonl"))
	r.Must(err)
	lines := strings.Split(strings.TrimSpace(string(content)), "\n")
	var last struct{ By, Rule, Text string }
	r.Must(json.Unmarshal([]byte(lines[len(lines)-1]), &last))
	if len(lines) != 2 || last.By != "claude:dev" || last.Rule != denied.Guard || last.Text != denied.Action {
		t.Errorf("denials.jsonl holds:\n%s", content)
	}
}
