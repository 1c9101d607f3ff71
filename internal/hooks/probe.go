package hooks

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"flow/internal/git"
	"flow/internal/host"
	"flow/internal/proc"
)

// Report is what a probe found. The hooks work if it has no fault.
type Report struct {
	Host   host.Name    `json:"host"`
	Faults []host.Fault `json:"faults"`
	Proved []string     `json:"proved"` // the guards that answered rightly both ways
	Off    []string     `json:"off,omitempty"`
	Notes  []string     `json:"notes,omitempty"`

	// NoServer says why the client would not start flow's MCP server. That is no fault, since the guards work without it.
	NoServer *host.Fault `json:"no_mcp_server,omitempty"`
}

// Probe says what to probe.
type Probe struct {
	Host    host.Name
	Session string   // that marks the events as a probe's
	Off     []string // the guards that the config turns off

	// Sandbox makes the repository that the guards are tried in. Without one the
	// probe is quick: it tries one guard in the project, and surveys Dir alone.
	Sandbox func(context.Context) (*Sandbox, error)
	Dir     string
}

type prober struct {
	Probe
	project   Project
	installed *receipt
	report    *Report
	patience  time.Duration // for one answer, whatever the settings allow
}

func (p *prober) fault(remedy, format string, args ...any) {
	if fault := (host.Fault{Problem: fmt.Sprintf(format, args...), Remedy: remedy}); !slices.Contains(p.report.Faults, fault) {
		p.report.Faults = append(p.report.Faults, fault)
	}
}

func (p *prober) reinstall() string { return "run `flow hooks install " + string(p.Host) + "`" }

func (p *prober) isOn(guard string) bool { return !slices.Contains(p.Off, guard) }

// Probe runs the installed hooks as the host would. Its error is for a probe that could not be made.
func (p Project) Probe(ctx context.Context, probe Probe) (*Report, error) {
	installed, err := readReceipt(p.stateDir(), probe.Host)
	if err != nil {
		return nil, err
	}
	run := &prober{
		Probe: probe, project: p, installed: installed, patience: guardSeconds * time.Second,
		report: &Report{Host: probe.Host, Faults: []host.Fault{}, Proved: []string{}},
	}
	switch {
	case probe.Host == Git:
		err = run.probeGit(ctx)
	case probe.Sandbox == nil:
		run.glance(ctx)
	default:
		err = run.probeClient(ctx)
	}
	if err == nil {
		err = ctx.Err()
	}
	return run.report, err
}

func (p *prober) glance(ctx context.Context) {
	p.patience = 3 * time.Second
	standing := p.survey(p.Dir)
	at := slices.IndexFunc(drills, func(d drill) bool { return d.anywhere && p.isOn(d.guard) })
	if len(p.report.Faults) == 0 && at >= 0 {
		p.runDrill(ctx, standing, drills[at], &Sandbox{Main: p.project.Main.Dir, Worktree: p.project.Main.Dir, Env: p.project.Env})
	}
}

func (p *prober) probeClient(ctx context.Context) error {
	if caveat := p.Host.Hooks().Caveat; caveat != "" {
		p.report.Notes = append(p.report.Notes, caveat)
	}
	standing := p.survey(p.project.Main.Dir)
	if len(standing) == 0 {
		return nil
	}
	p.report.NoServer = p.project.missingServer(p.Host, p.installed.Program)
	sets := [][]handler{standing}
	for _, worktree := range p.project.Worktrees {
		theirs := p.survey(worktree.Dir)
		if len(theirs) > 0 && !slices.ContainsFunc(sets, func(set []handler) bool { return slices.EqualFunc(set, theirs, p.runAlike) }) {
			sets = append(sets, theirs)
		}
	}
	sandbox, err := p.Sandbox(ctx)
	if err != nil {
		return fmt.Errorf("make a repository to try the guards in: %w", err)
	}
	for _, d := range drills {
		if !p.isOn(d.guard) {
			p.report.Off = append(p.report.Off, d.guard)
			continue
		}
		if !p.canReport(d.denied, sandbox) {
			p.report.Notes = append(p.report.Notes, fmt.Sprintf("The guard %s cannot work, since %s does not tell its hooks enough.", d.guard, p.Host))
			continue
		}
		for _, set := range sets {
			if !p.runDrill(ctx, set, d, sandbox) {
				return nil // the others would repeat the fault, and its wait
			}
		}
		p.report.Proved = append(p.report.Proved, d.guard)
	}
	for _, set := range sets {
		p.ping(ctx, set, sandbox)
	}
	if len(p.report.Proved) == 0 {
		p.fault("take some out of hooks.disable in the config", "every guard is turned off")
	}
	return nil
}

func (p *prober) isAsInstalled(h handler) bool {
	return h.command() == hookCommand(p.Host, cmp.Or(p.installed.Program, "flow"))
}

// runAlike is false for a wrapper in another checkout, where it may be another script.
func (p *prober) runAlike(h, other handler) bool {
	return p.isAsInstalled(h) && h.event == other.event && h.matcher == other.matcher && h.command() == other.command() && h.timeout() == other.timeout()
}

// hookEnv is what a client gives its hooks, less what ties this process to a task.
func hookEnv(env proc.Env, projectDir string) proc.Env {
	return env.Without(func(name string) bool { return git.IsLocator(name) || name == "FLOW_STEP" }).
		With(host.HookVariables(projectDir))
}
