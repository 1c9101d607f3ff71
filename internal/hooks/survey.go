package hooks

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flow/internal/host"
	"flow/internal/text"
)

// survey reads the settings as the client would if it were started in dir, and returns flow's handlers.
func (p *prober) survey(dir string) []handler {
	client := p.Host.Hooks()
	levels, standing := p.readLevels(dir)
	p.checkSwitches(dir, levels)
	own := filepath.Join(dir, filepath.FromSlash(client.File))
	remedy := p.reinstall()
	if dir != p.project.Main.Dir {
		remedy += "; if git tracks that file, commit it and run flow update on the task"
	}
	if len(standing) == 0 {
		p.fault(remedy, "%s has no hook that calls flow", own)
		return nil
	}
	standing = slices.DeleteFunc(standing, func(h handler) bool {
		flaw := h.flaw(p.Host)
		if flaw != "" {
			p.fault(remedy, "%s: the %s hook does not count: %s", h.file, h.event, flaw)
		}
		return flaw != ""
	})
	for _, event := range client.Events {
		if !slices.ContainsFunc(standing, func(h handler) bool { return h.event == event.Name }) {
			p.fault(remedy, "%s has no %s hook that calls flow", own, event.Name)
		} else if missed := p.missedTools(standing, event); len(missed) > 0 {
			p.fault(remedy, "%s: the matcher of the %s hook misses %s", own, event.Name, strings.Join(missed, ", "))
		}
	}
	return standing
}

// readLevels returns the settings that apply in dir, the lowest in rank first, and flow's handlers in them.
func (p *prober) readLevels(dir string) (levels []*settings, standing []handler) {
	for _, file := range p.settingsFiles(dir) {
		if level := p.readLevel(file, dir); level != nil {
			levels = append(levels, level)
			standing = append(standing, p.standingIn(level, dir)...)
		}
	}
	return levels, standing
}

// missedTools returns the tools that the guards must see at an event, and that no handler is run for.
func (p *prober) missedTools(standing []handler, event host.EventType) (missed []string) {
	if event.Moment != host.BeforeTool {
		return nil
	}
	for _, tool := range p.Host.Hooks().Tools {
		if len(p.selected(standing, event.Name, tool.Name)) == 0 {
			missed = append(missed, tool.Name)
		}
	}
	return missed
}

// selected returns the handlers that the host runs for an event, each command once.
func (p *prober) selected(standing []handler, event, tool string) (run []handler) {
	for _, h := range standing {
		repeated := slices.ContainsFunc(run, func(other handler) bool { return other.command() == h.command() })
		if h.event == event && !repeated && (tool == "" || p.Host.Hooks().Selects(h.matcher, tool)) {
			run = append(run, h)
		}
	}
	return run
}

func (p *prober) userDir() string { return host.Find(p.Host).UserDir(p.project.Env) }

// settingsFiles lists the levels that apply in dir, the lowest in rank first.
func (p *prober) settingsFiles(dir string) []string {
	client := p.Host.Hooks()
	files := []string{filepath.Join(p.userDir(), client.UserFile)}
	if client.SharedFile != "" {
		files = append(files, filepath.Join(dir, filepath.FromSlash(client.SharedFile)))
	}
	return append(files, filepath.Join(dir, filepath.FromSlash(client.File)))
}

func (p *prober) readLevel(file, dir string) *settings {
	content, found, err := readFile(file)
	if err == nil && !found {
		return nil
	}
	var level *settings
	if err == nil {
		level, err = parseSettings(p.Host, file, content)
	}
	if err != nil {
		p.fault("correct the file", "%v", err)
		return nil
	}
	client := p.Host.Hooks()
	if len(p.standingIn(level, dir)) == 0 { // its other troubles do not touch flow's hooks
		return level
	}
	if !json.Valid([]byte(text.BlankComments(string(content)))) {
		p.fault("save it as UTF-8 without a byte order mark", "%s is in an encoding that %s may not read", file, p.Host)
	}
	if client.Versioned && level.root.get("version").number() != 1 {
		p.fault(`set "version": 1`, "%s does not have the version that %s reads", file, p.Host)
	}
	for _, event := range level.root.get("hooks").items() {
		if client.KnownEvents != nil && !slices.Contains(client.KnownEvents, event.key) {
			nearest, _ := text.Nearest(event.key, client.KnownEvents)
			p.fault("remove or rename it; the nearest name is "+nearest, "%v",
				level.errorAt(event.lead, "the unknown event "+event.key+" makes "+string(p.Host)+" ignore the whole file"))
		}
	}
	return level
}

// standingIn returns the handlers that call flow, directly or through a script, and those that
// have taken the place of one that did. The user's other hooks are never run.
func (p *prober) standingIn(level *settings, dir string) (standing []handler) {
	all := level.handlers()
	for i := range all {
		all[i].dir = dir
	}
	for _, h := range all {
		if callsHook(p.Host, h.command(), p.installed.Program) || p.isWrapper(h) {
			standing = append(standing, h)
		}
	}
	original, err := parseSettings(p.Host, level.file, p.installed.Original)
	if err != nil || !p.installed.exists() || !strings.HasSuffix(filepath.ToSlash(level.file), p.Host.Hooks().File) {
		return standing
	}
	for _, h := range all {
		inFlowsPlace := slices.Contains(subscriptions(p.Host), h.subscription())
		wasUsers := slices.ContainsFunc(original.handlers(), func(old handler) bool { return old.command() == h.command() })
		if inFlowsPlace && !wasUsers && !slices.ContainsFunc(standing, func(s handler) bool { return s.event == h.event }) {
			standing = append(standing, h)
		}
	}
	return standing
}

// isWrapper reports whether a word of the handler's command names a script that calls flow.
func (p *prober) isWrapper(h handler) bool {
	const maxScript = 64 << 10
	env := hookEnv(p.project.Env, h.dir)
	for word := range strings.FieldsSeq(strings.NewReplacer(`"`, "", "'", "", "~/", "$HOME/").Replace(h.command())) {
		path := os.Expand(word, env.Get)
		if !filepath.IsAbs(path) {
			path = filepath.Join(h.dir, path)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() < maxScript {
			if script, _ := os.ReadFile(path); callsHook(p.Host, string(script), p.installed.Program) {
				return true
			}
		}
	}
	return false
}
