// Package mcp serves an agent's commands as tools of the Model Context Protocol.
//
// Each call runs flow's own command as a child process. A command therefore has one implementation,
// and nothing that it prints can reach the protocol's stream.
package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"flow/internal/problem"
	"flow/internal/proc"
	"flow/internal/project"
	sm "flow/statemachine"
)

const instructions = "flow takes each task to a verdict that its author did not write. " +
	"Call next for your task's brief, make the change in the worktree that it names, and call verify before you say that the work is done."

// unnamedAgent is the actor where no client has set its marker.
const unnamedAgent = "script:mcp"

// The exit codes that give an answer, though not the one that was hoped for.
const (
	exitFailed  = 1
	exitWaiting = 4
)

// Server answers one client.
type Server struct {
	Program string // flow's own
	Version string
	Dir     string // where the commands run, which decides the default task
	Env     proc.Env
}

// Serve answers until the input ends or ctx does. Either ends the commands that are still running.
func (s Server) Serve(ctx context.Context, in io.ReadCloser, out io.WriteCloser) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "flow", Version: s.Version}, &sdk.ServerOptions{Instructions: instructions})
	server.AddReceivingMiddleware(endWith(ctx))
	s.addTools(server)
	err := server.Run(ctx, &sdk.IOTransport{Reader: in, Writer: out})
	if err == nil || errors.Is(err, io.EOF) || ctx.Err() != nil {
		return nil
	}
	return problem.BadInput.Errorf("talk to the MCP client: %w", err).
		WithHint("An agent's client starts this command, and sends it JSON-RPC. `flow hooks install HOST` sets that up.")
}

// endWith cancels each request when the server's context ends, where the SDK would wait for it.
func endWith(server context.Context) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			stop := context.AfterFunc(server, cancel)
			defer stop()
			return next(ctx, method, request)
		}
	}
}

// run gives a command to flow, and returns all that it printed.
func (s Server) run(ctx context.Context, verb string, call invocation) (*sdk.CallToolResult, error) {
	var printed excerpt
	code, err := proc.Run(ctx, proc.Command{
		Args: append([]string{s.Program, verb}, call.args()...), Dir: s.Dir, Env: s.agentEnv(),
		Stdin: strings.NewReader(call.stdin()), Stdout: &printed, Stderr: &printed, Tethered: true,
	})
	if err != nil {
		return nil, fmt.Errorf("run flow %s: %w", verb, err)
	}
	output := printed.String()
	if code != 0 {
		output += fmt.Sprintf("(flow %s exited with %d)\n", verb, code)
	}
	return &sdk.CallToolResult{
		Content: []sdk.Content{&sdk.TextContent{Text: output}},
		IsError: code != 0 && code != exitFailed && code != exitWaiting,
	}, nil
}

// agentEnv returns an environment in which flow takes its caller for an agent, whoever started the server.
func (s Server) agentEnv() proc.Env {
	env := s.Env.Without(func(name string) bool { return name == project.ActorVariable })
	agent := sm.Actor(env.Get(project.AgentVariable))
	if env.Get(project.InsideVariable) != "" && agent != "" && !agent.IsPerson() {
		return env // flow run started the client, and has named its agent
	}
	return env.With(map[string]string{project.InsideVariable: "agent", project.AgentVariable: unnamedAgent})
}
