package hooks

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"time"

	"flow/internal/host"
	"flow/internal/proc"
)

// hostAct returns an act as a host's client would report it from the sandbox.
func (p *prober) hostAct(a act, sandbox *Sandbox) host.Act {
	a = a.in(sandbox)
	dir := sandbox.Worktree
	if a.draft {
		dir = sandbox.Main
	}
	return host.Act{
		Shell: a.shell, Write: a.write, Read: a.read, Finish: a.finish, Planning: a.planning, Session: p.Session, Dir: dir,
	}
}

func (p *prober) runDrill(ctx context.Context, standing []handler, d drill, sandbox *Sandbox) (held bool) {
	if !p.fire(ctx, standing, d.guard, d.denied, true, sandbox) {
		return false
	}
	return !p.canReport(d.allowed, sandbox) || p.fire(ctx, standing, d.guard, d.allowed, false, sandbox)
}

func (p *prober) canReport(a act, sandbox *Sandbox) bool {
	return p.Host.Hooks().CanReport(p.hostAct(a, sandbox))
}

// fire sends an act to each handler that the host would run for it. One refusal refuses it.
func (p *prober) fire(ctx context.Context, standing []handler, guard string, a act, mustRefuse bool, sandbox *Sandbox) (held bool) {
	client := p.Host.Hooks()
	event := client.EventAt(host.BeforeTool)
	if a.finish != "" {
		event = client.EventAt(host.AtStop)
	}
	sent, tool := client.Sample(event, p.hostAct(a, sandbox))
	task := ""
	if a.draft {
		task = SandboxDraft
	}
	handlers := p.selected(standing, event.Name, tool)
	if len(handlers) == 0 {
		p.fault(p.reinstall(), "no hook is run for %s", a)
		return false
	}
	refused, clue := false, ""
	for _, h := range handlers {
		said := p.send(ctx, h, sent, sandbox, task)
		refuses, trouble := said.judge(p.Host, event)
		if trouble == "" && refuses && !mustRefuse {
			trouble = fmt.Sprintf("refuses %s, which it must allow", a)
		}
		if trouble != "" {
			p.blame(h, trouble)
			return false
		}
		refused = refused || refuses
		clue = cmp.Or(clue, said.clue(p.Host))
	}
	if h := handlers[0]; mustRefuse && !refused {
		p.blame(h, fmt.Sprintf("lets %s through, which the guard %s must refuse%s", a, guard, clue))
	}
	return refused == mustRefuse
}

// ping sends the handlers of the other events one call each, which they must take without an error.
func (p *prober) ping(ctx context.Context, standing []handler, sandbox *Sandbox) {
	client := p.Host.Hooks()
	for _, event := range client.Events {
		if event.Moment == host.BeforeTool || event.Moment == host.AtStop {
			continue
		}
		sent, _ := client.Sample(event, p.hostAct(act{shell: "git status"}, sandbox))
		for _, h := range p.selected(standing, event.Name, "") {
			if trouble := p.send(ctx, h, sent, sandbox, "").failure(); trouble != "" {
				p.blame(h, trouble)
				return
			}
		}
	}
}

func (p *prober) send(ctx context.Context, h handler, input []byte, sandbox *Sandbox, task string) *reply {
	limit := p.patience
	if set := time.Duration(h.timeout() * float64(timeoutUnit(p.Host))); set > 0 {
		limit = min(limit, set)
	}
	env := hookEnv(sandbox.Env, h.dir).With(map[string]string{"FLOW_TASK": task})
	return run(ctx, proc.Command{Args: proc.Shell(h.command()), Dir: h.dir, Env: env, Stdin: bytes.NewReader(input), Timeout: limit})
}

func (p *prober) blame(h handler, trouble string) {
	p.fault(p.repair(h), "%s: the %s hook `%s` %s", h.file, h.event, h.command(), trouble)
}

func (p *prober) repair(h handler) string {
	if p.isAsInstalled(h) {
		return "see that this is a current flow and that the client can find it, or " + p.reinstall() + " with one that is"
	}
	return "make it pass on flow's input, output and exit code, or remove it and " + p.reinstall()
}
