package main

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"flow/internal/projecttest"
	"flow/ledger"
	sm "flow/statemachine"
)

// asFlow makes the test binary act as flow, which spares building one.
const asFlow = "TEST_BINARY_IS_FLOW"

func TestMain(m *testing.M) {
	if os.Getenv(asFlow) != "" {
		main()
	}
	m.Run()
}

// mcpClient is the SDK's client, talking to a `flow mcp` that a person's shell started.
type mcpClient struct {
	*testing.T
	session *sdk.ClientSession
	server  *exec.Cmd
	hangUp  func() error // closes the server's input
}

func startMCP(t *testing.T, r *projecttest.Repo, dir string, env ...string) mcpClient {
	self, err := os.Executable()
	r.Must(err)
	server := exec.Command(self, "mcp", "--actor", projecttest.Person, "--json")
	server.Dir = dir
	server.Env = slices.Concat(r.Env, env, []string{asFlow + "=1", "FLOW_ACTOR=" + projecttest.Person})
	input, err := server.StdinPipe()
	r.Must(err)
	output, err := server.StdoutPipe()
	r.Must(err)
	r.Must(server.Start())
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.IOTransport{Reader: output, Writer: input}, nil)
	r.Must(err)
	t.Cleanup(func() {
		_ = input.Close() // the test may have
		_ = server.Wait()
	})
	return mcpClient{T: t, session: session, server: server, hangUp: input.Close}
}

type arguments = map[string]any

// expect calls a tool, and returns its text.
func (c mcpClient) expect(tool string, given arguments, isError bool, want string) string {
	c.Helper()
	result, err := c.session.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: given})
	if err != nil {
		c.Fatalf("%s %v: %v", tool, given, err)
	}
	said := result.Content[0].(*sdk.TextContent).Text
	if result.IsError != isError || !strings.Contains(said, want) {
		c.Errorf("%s %.80v: an error is %t, and %q should be in:\n%.2000s", tool, given, result.IsError, want, said)
	}
	return said
}

func TestMCPServesAnAgentsCommandsAsTheAgent(t *testing.T) {
	r := projecttest.New(t, "gates: [{name: lint, run: 'true'}]")
	r.Write(r.Triaged("A").Path("held/exam.sh"), "cat hidden-answer.txt || test -f "+projecttest.DoneFile+"\n")
	r.WriteContract("A", `{"id": "R1", "statement": "It works", "command": "sh exam.sh", "held_back": true}`)
	worktree := r.Advance("A", sm.Developing).Worktree
	c := startMCP(t, r, worktree)

	var names []string
	for tool, err := range c.session.Tools(t.Context(), nil) {
		r.Must(err)
		names = append(names, tool.Name)
	}
	if slices.Sort(names); strings.Join(names, " ") != "ask diff next note show verify" {
		t.Errorf("the tools are %v", names)
	}
	if _, err := c.session.CallTool(t.Context(), &sdk.CallToolParams{Name: "land"}); err == nil {
		t.Error("a person's command was served")
	}

	r.Write(filepath.Join(worktree, "big.txt"), strings.Repeat("a line of the file\n", 20000))
	if diff := c.expect("diff", nil, false, "bytes omitted"); len(diff) > 70<<10 {
		t.Errorf("a result has %d bytes", len(diff))
	}
	c.expect("diff", arguments{"stat": true}, false, "20000")
	c.expect("verify", arguments{"no_record": true}, false, "exited with 1")
	shown := c.expect("verify", nil, false, "exited with 1") + c.expect("next", nil, false, "R1") + c.expect("show", nil, false, "R1")
	if strings.Contains(shown, "exam.sh") || strings.Contains(shown, "hidden-answer") {
		t.Errorf("a held-back check is in:\n%s", shown)
	}
	r.Must(os.Remove(filepath.Join(worktree, "big.txt")))
	r.Write(filepath.Join(worktree, projecttest.DoneFile), "done\n")
	c.expect("verify", nil, false, "verifying")

	c.expect("show", arguments{"task": "--help"}, true, "exited with 2")
	c.expect("show", arguments{"task": "nowhere"}, true, "nowhere")
	c.expect("note", arguments{"text": "x", "actor": projecttest.Person}, true, "actor")
	c.expect("note", arguments{"text": ""}, true, "exited with 2")
	notes := []string{"--actor=human:owner", "-", "A", "$(touch x) `y`"}
	for _, note := range notes {
		c.expect("note", arguments{"text": note}, false, "")
	}
	for i, event := range ledger.All[ledger.Noted](r.Load("A")) {
		if event.Summary != notes[i] || event.Actor != "script:mcp" {
			t.Errorf("%s noted %q for %q", event.Actor, event.Summary, notes[i])
		}
	}

	// A client that starts its servers elsewhere names the folder that it has open.
	c = startMCP(t, r, filepath.Dir(r.Dir), "CURSOR_PROJECT_DIR="+r.Dir, "CURSOR_AGENT=1")
	c.expect("show", nil, true, "no task id")
	c.expect("ask", arguments{"task": "A", "text": "Tabs?"}, false, "")
	if task := r.Load("A"); !task.IsAsking() || task.LastActor != "cursor:agent" || len(ledger.All[ledger.Noted](task)) != len(notes) {
		t.Errorf("the question left %+v", task.Task)
	}
}

func TestMCPEndsTheGatesOfACallThatNobodyWaitsFor(t *testing.T) {
	r := projecttest.New(t, `gates: [{name: slow, run: 'test -z "$HANG" || { echo $$ >"$HANG"; exec sleep 600; }'}]`)
	worktree := r.TaskIn("A", sm.Developing).Worktree
	r.Write(filepath.Join(worktree, projecttest.DoneFile), "done\n")
	eventually := func(what string, holds func() bool) {
		for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("gave up waiting: " + what)
			}
		}
	}
	for _, how := range []string{"cancelled", "input closed", "terminated"} {
		pidFile := filepath.Join(t.TempDir(), "pid")
		c := startMCP(t, r, worktree, "HANG="+pidFile)
		ctx, cancel := context.WithCancel(t.Context())
		go func() { _, _ = c.session.CallTool(ctx, &sdk.CallToolParams{Name: "verify"}) }() // it gets no answer
		var pid int
		eventually(how+": the gate's start", func() bool {
			written, _ := os.ReadFile(pidFile)
			pid, _ = strconv.Atoi(strings.TrimSpace(string(written)))
			return pid != 0
		})
		gate, err := os.FindProcess(pid)
		r.Must(err)
		switch how {
		case "cancelled":
			cancel()
		case "input closed":
			r.Must(c.hangUp())
		default:
			r.Must(c.server.Process.Signal(syscall.SIGTERM))
		}
		eventually(how+": the gate's end", func() bool { return gate.Signal(syscall.Signal(0)) != nil })
		if how == "cancelled" {
			c.expect("show", nil, false, "developing")
			r.Must(c.hangUp())
		}
		r.Must(c.server.Wait())
		cancel()
	}
	if attempts := r.Load("A").Attempts[sm.Developing]; attempts != 0 {
		t.Errorf("calls that were given up cost %d attempts", attempts)
	}
}
