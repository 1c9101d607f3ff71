package stack

import "testing"

func TestAStackIsUpOnceNoServiceIsFaultyOrStarting(t *testing.T) {
	running := Container{State: "running"}
	for name, test := range map[string]struct {
		other Container
		want  bool
	}{
		"healthy":             {Container{State: "running", Health: "healthy"}, true},
		"a job that finished": {Container{State: "exited"}, true},
		"a job that failed":   {Container{State: "exited", ExitCode: 1}, false},
		"a tool with a port":  {Container{State: "exited", Ports: []int{80}}, true},
		"starting":            {Container{State: "running", Health: "starting"}, false},
		"unhealthy":           {Container{State: "running", Health: "unhealthy"}, false},
		"restarting":          {Container{State: "restarting"}, false},
	} {
		if got := IsUp([]Container{running, test.other}); got != test.want {
			t.Errorf("%s: got %v", name, got)
		}
	}
	if IsUp([]Container{{State: "exited"}}) {
		t.Error("a stack in which nothing runs is up")
	}
}
