package guard

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"flow/internal/config"
	"flow/internal/guard/shell"
	"flow/internal/handler/status"
	"flow/internal/host"
	"flow/internal/problem"
	"flow/internal/project"
	"flow/internal/task"
	"flow/internal/text"
	"flow/ledger"
)

// maxInput is far above the largest file that an agent writes in one call.
const maxInput = 128 << 20

// maxFolders keeps a hook quick where flow is not set up.
const maxFolders = 16

// Hook answers one host.Event.
type Hook struct {
	Host   host.Name
	World  project.World
	Render status.Render
	// Probe returns what is wrong with the host's installed hooks.
	Probe func(ctx context.Context, p *project.Project, name host.Name) (faults []string)
}

// scene is an event in its repository.
type scene struct {
	host.Event
	hook     Hook
	project  *project.Project
	store    *task.Store
	settings config.Hooks
	here     project.Location // of the working folder
	task     *ledger.Record   // that the agent is at work on, or nil
	parsed   *shell.Actions   // of the command, once it has been read
}

// Answer returns what to print. It never fails: each kind of guard has a safe direction to fail in.
func (h Hook) Answer(ctx context.Context, stdin io.Reader) (output []byte) {
	e := host.Event{Host: h.Host}
	defer func() {
		if cause := recover(); cause != nil {
			output = e.Reply(down(e, fmt.Errorf("internal error: %v", cause)))
		}
	}()
	input, _ := text.ReadStream(stdin, maxInput) // what is cut short does not parse
	e, unreadable := readEvent(h.Host, input, h.World.Dir, h.World.Env)
	s, err := h.open(ctx, e)
	switch {
	case err != nil:
		return e.Reply(down(e, err))
	case s == nil || s.isEcho():
		return e.Reply(host.Answer{})
	case unreadable != nil:
		return e.Reply(down(e, fmt.Errorf("the hook's input cannot be read: %w", unreadable)))
	}
	return e.Reply(s.answer(ctx))
}

// down is the answer of guards that cannot work. Only those that deny say so, since the user relies on them.
func down(e host.Event, cause error) host.Answer {
	if e.Moment != host.BeforeTool && (e.Moment != host.UnknownMoment || e.Name != "") {
		return host.Answer{}
	}
	return host.Answer{ForUser: []string{"flow's guards are down, and did not check this call: " + problem.Explain(cause).Message}}
}

// open finds the repository from the working folder, or else from a target. It returns nil where flow is not set up.
func (h Hook) open(ctx context.Context, e host.Event) (*scene, error) {
	for dir := range h.folders(e) {
		h.World.Dir = dir
		p, err := project.Open(ctx, h.World)
		if project.IsAbsent(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		if slices.Contains(e.Roots, dir) {
			e.Dir = dir
		}
		p.ActForHost(e.Host)
		s := &scene{Event: e, hook: h, project: p, store: task.NewStore(p), settings: p.Config.Hooks, here: p.LocationOf(e.Dir)}
		s.task = s.here.Task
		if e.OwnDir != "" { // a command that is sent elsewhere is still its task's
			s.task = cmp.Or(p.LocationOf(e.OwnDir).Task, s.task)
		}
		if named := ledger.TaskID(h.World.Env.Get(project.TaskVariable)); s.task == nil && named != "" {
			s.task, _ = p.Load(named) // it may be another repository's
		}
		return s, nil
	}
	return nil, nil
}

// folders yields where to look for flow. A command is read only if the working folder has none.
func (h Hook) folders(e host.Event) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{}
		offer := func(paths []string) bool {
			for _, path := range paths {
				if dir := nearestFolder(host.Within(e.Dir, path)); !seen[dir] {
					if seen[dir] = true; len(seen) > maxFolders || !yield(dir) {
						return false
					}
				}
			}
			return true
		}
		if offer(slices.Concat([]string{e.Dir}, e.Roots, e.Writes, e.Reads)) && e.Command != "" {
			reader := shell.Shell{Dir: e.Dir, Lookup: h.World.Env.Lookup, Worktree: func(_, _ string) string { return "" }}
			actions := reader.Read(e.Command)
			offer(slices.Concat(actions.Folders(), actions.Changed()))
		}
	}
}

// isUnderRun reports whether flow run started the agent.
func (s *scene) isUnderRun() bool { return s.hook.World.Env.Get(project.StepVariable) != "" }

// isEcho reports whether a client is running another client's hook beside flow's own for it, which would count everything twice.
// Before a tool it is taken for one only under flow run, which sees to it that the client's own hook runs.
func (s *scene) isEcho() bool {
	if s.Host == s.hook.Host || s.Moment == host.BeforeTool && !s.isUnderRun() {
		return false
	}
	own, _ := os.ReadFile(filepath.Join(cmp.Or(s.here.Checkout, s.Dir), s.Host.Hooks().File))
	return bytes.Contains(own, []byte("hook "+s.Host))
}

func (s *scene) answer(ctx context.Context) host.Answer {
	switch s.Moment {
	case host.AtStart:
		return s.greet(ctx)
	case host.AtPrompt:
		return s.remind()
	case host.BeforeTool:
		return s.beforeTool(ctx)
	case host.AfterTool:
		return s.afterTool(ctx)
	case host.AtStop:
		return s.stop(ctx)
	case host.AtSubagentStop:
		return s.stopSubagent(ctx)
	}
	return host.Answer{}
}

func (s *scene) beforeTool(ctx context.Context) host.Answer {
	said := s.judge(ctx)
	if said.Deny == "" {
		said.Context = s.remember()
	} else if s.DirIsGuess && len(s.actions().Files) > 0 {
		said.Deny += " flow is not told a command's workdir, and read its paths from " + text.Line(s.Dir) +
			". If it runs elsewhere, start it with cd, or give each full path."
	}
	return said
}
