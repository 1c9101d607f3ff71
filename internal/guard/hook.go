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
	"flow/ledger"
)

// maxInput is far above the largest file that an agent writes in one call.
const maxInput = 128 << 20

// maxFolders keeps a hook quick where flow is not set up.
const maxFolders = 16

// Hook answers one event.
type Hook struct {
	Host   Host
	World  project.World
	Render status.Render
	// Probe returns what is wrong with the host's installed hooks.
	Probe func(ctx context.Context, p *project.Project, host Host) (faults []string)
}

// scene is an event in its repository.
type scene struct {
	event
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
	e := event{host: h.Host}
	defer func() {
		if cause := recover(); cause != nil {
			output = reply(e, down(e, fmt.Errorf("internal error: %v", cause)))
		}
	}()
	input, _ := io.ReadAll(io.LimitReader(stdin, maxInput)) // what is cut short does not parse
	e, unreadable := readEvent(h.Host, input, h.World.Dir)
	s, err := h.open(ctx, e)
	switch {
	case err != nil:
		return reply(e, down(e, err))
	case s == nil || s.isEcho():
		return reply(e, answer{})
	case unreadable != nil:
		return reply(e, down(e, fmt.Errorf("the hook's input cannot be read: %w", unreadable)))
	}
	return reply(e, s.answer(ctx))
}

// down is the answer of guards that cannot work. Only those that deny say so, since the user relies on them.
func down(e event, cause error) answer {
	if e.moment != beforeTool && (e.moment != unknownMoment || e.name != "") {
		return answer{}
	}
	return answer{forUser: []string{"flow's guards are down, and did not check this call: " + problem.Explain(cause).Message}}
}

// open finds the repository from the working folder, or else from a target. It returns nil where flow is not set up.
func (h Hook) open(ctx context.Context, e event) (*scene, error) {
	for dir := range h.folders(e) {
		h.World.Dir = dir
		p, err := project.Open(ctx, h.World)
		if project.IsAbsent(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		if slices.Contains(e.roots, dir) {
			e.dir = dir
		}
		p.ActForHost(host.Name(e.host))
		s := &scene{event: e, hook: h, project: p, store: task.NewStore(p), settings: p.Config.Hooks, here: p.LocationOf(e.dir)}
		s.task = s.here.Task
		if named := ledger.TaskID(h.World.Env.Get(project.TaskVariable)); s.task == nil && named != "" {
			s.task, _ = p.Load(named) // it may be another repository's
		}
		return s, nil
	}
	return nil, nil
}

// folders yields where to look for flow. A command is read only if the working folder has none.
func (h Hook) folders(e event) iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := map[string]bool{}
		offer := func(paths []string) bool {
			for _, path := range paths {
				if dir := nearestFolder(within(e.dir, path)); !seen[dir] {
					if seen[dir] = true; len(seen) > maxFolders || !yield(dir) {
						return false
					}
				}
			}
			return true
		}
		if offer(slices.Concat([]string{e.dir}, e.roots, e.writes, e.reads)) && e.command != "" {
			reader := shell.Shell{Dir: e.dir, Lookup: h.World.Env.Lookup, Worktree: func(_, _ string) string { return "" }}
			actions := reader.Read(e.command)
			offer(slices.Concat(actions.Folders(), actions.Changed()))
		}
	}
}

// isUnderRun reports whether flow run started the agent.
func (s *scene) isUnderRun() bool { return s.hook.World.Env.Get(project.StepVariable) != "" }

// isEcho reports whether Cursor is running Claude's hook beside flow's own for Cursor, which would count everything twice.
func (s *scene) isEcho() bool {
	if s.host == s.hook.Host || s.moment == beforeTool {
		return false
	}
	own, _ := os.ReadFile(filepath.Join(cmp.Or(s.here.Checkout, s.dir), ".cursor", "hooks.json"))
	return bytes.Contains(own, []byte("hook cursor"))
}

func (s *scene) answer(ctx context.Context) answer {
	switch s.moment {
	case atStart:
		return s.greet(ctx)
	case atPrompt:
		return s.remind()
	case beforeTool:
		return s.beforeTool(ctx)
	case afterTool:
		return s.afterTool(ctx)
	case atStop:
		return s.stop(ctx)
	}
	return answer{}
}

func (s *scene) beforeTool(ctx context.Context) answer {
	said := s.judge(ctx)
	if said.deny == "" {
		said.context = s.remember()
	}
	return said
}
