package hooks

import (
	"slices"

	"flow/internal/host"
)

// checkSwitches reports each setting that turns all hooks off for a client that is started in dir.
func (p *prober) checkSwitches(dir string, levels []*settings) {
	for _, fault := range p.Host.Hooks().FindSwitches(p.setup(dir, levels)) {
		p.fault(fault.Remedy, "%s", fault.Problem)
	}
}

// setup returns what a client would find if it were started in dir.
func (p *prober) setup(dir string, levels []*settings) host.Setup {
	setup := host.Setup{Dir: dir, MainDir: p.project.Main.Dir, UserDir: p.userDir(), Env: p.project.Env}
	for _, level := range levels {
		setup.Levels = append(setup.Levels, surveyedLevel{prober: p, level: level, dir: dir})
	}
	setup.Read = func(file string) host.Settings {
		level := p.readLevel(file, dir)
		if level == nil {
			return nil
		}
		return surveyedLevel{prober: p, level: level, dir: dir}
	}
	return setup
}

// surveyedLevel is a file of settings as a host.Settings.
type surveyedLevel struct {
	prober *prober
	level  *settings
	dir    string
}

func (s surveyedLevel) File() string { return s.level.file }

func (s surveyedLevel) Flag(keys ...string) (on, set bool) {
	value := s.level.root
	for _, key := range keys {
		value = value.get(key)
	}
	return value.is(true), value != nil
}

func (s surveyedLevel) CallsFlow() bool { return len(s.prober.standingIn(s.level, s.dir)) > 0 }

func (s surveyedLevel) CallsOthers() bool {
	return slices.ContainsFunc(s.level.handlers(), func(h handler) bool { return !s.prober.isAsInstalled(h) })
}
