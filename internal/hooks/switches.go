package hooks

import "flow/internal/host"

// checkSwitches reports each setting that turns all hooks off for a client that is started in dir.
func (p *prober) checkSwitches(dir string, levels []*settings) {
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
	for _, fault := range p.Host.Hooks().FindSwitches(setup) {
		p.fault(fault.Remedy, "%s", fault.Problem)
	}
}

// surveyedLevel is a file of settings as a host.Settings.
type surveyedLevel struct {
	prober *prober
	level  *settings
	dir    string
}

func (s surveyedLevel) File() string { return s.level.file }

func (s surveyedLevel) Flag(key string) (on, set bool) {
	value := s.level.root.get(key)
	return value.is(true), value != nil
}

func (s surveyedLevel) CallsFlow() bool { return len(s.prober.standingIn(s.level, s.dir)) > 0 }
