package stack

import (
	"io"
	"testing"
)

func TestAServiceIsJudgedByItsRole(t *testing.T) {
	model, err := parseModel(&Source{}, []byte(`services: {db: {}, db-migrate: {}, load: {restart: "no"}, initials: {}, web: {}}`))
	if err != nil {
		t.Fatal(err)
	}
	running := func(service string, ports ...int) Container {
		return Container{Service: service, State: "running", Ports: ports}
	}
	ended := func(service string, ports ...int) Container {
		return Container{Service: service, State: "exited", Ports: ports}
	}
	for name, test := range map[string]struct {
		earlier         []Container
		now             Container
		pending, faulty bool
	}{
		"nothing marks it":           {now: running("db")},
		"named like a job":           {now: running("db-migrate"), pending: true},
		"named only a little so":     {now: running("initials")},
		"never restarted":            {now: running("load"), pending: true},
		"never restarted, with port": {now: running("load", 80)},
		"always restarted":           {now: Container{Service: "db-migrate", State: "running", restartPolicy: "always"}},
		"seen to end":                {earlier: []Container{running("web"), ended("db")}, now: running("db"), pending: true},
		"stopped with all the rest":  {earlier: []Container{ended("web"), ended("db")}, now: running("db")},
		"a tool with a port":         {now: ended("web", 80)},
		"that tool again":            {earlier: []Container{running("db"), ended("web", 80)}, now: ended("web", 80)},
		"a server that now ends":     {earlier: []Container{running("web", 80)}, now: ended("web", 80), faulty: true},
	} {
		w := watch{model: model, known: roles{}}
		w.known.learnJobs(test.earlier)
		w.known.learnServers(test.earlier)
		if pending, faulty := w.isPending(test.now), w.isFaulty(test.now); pending != test.pending || faulty != test.faulty {
			t.Errorf("%s: pending is %v, and faulty %v", name, pending, faulty)
		}
	}

	w := watch{model: model, known: roles{"db": job}}
	w.losePatience([]Container{running("load"), running("db")}, io.Discard)
	if w.isPending(running("load")) || !w.isPending(running("db")) {
		t.Errorf("patience must end for a guess, and not for a known job: %v", w.known)
	}
}

func TestOnlyAJobsOwnErrorCountsAfterTheChecks(t *testing.T) {
	for want, containers := range map[bool][]Container{
		true:  {{State: "exited", ExitCode: 1}},
		false: {{State: "exited"}, {State: "running"}, {State: "exited", ExitCode: 137}, {State: "exited", ExitCode: 2, Ports: []int{80}}},
	} {
		for _, c := range containers {
			if c.hasFailedAlone() != want {
				t.Errorf("%+v: want %v", c, want)
			}
		}
	}
}
