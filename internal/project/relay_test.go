package project_test

import (
	"testing"

	"flow/internal/project"
	"flow/internal/relay"
)

func TestMayRelay(t *testing.T) {
	for _, c := range []struct {
		command, flag string
		want          bool
	}{
		{"verify", "no-record", true}, {"note", "json", true}, {"stack down", "volumes", true},
		{"note", "no-record", false}, {"note", "actor=human:me", false}, {"verify B", "json", false},
		{"review", "json", false}, {"land", "json", false}, {"exec", "json", false}, {"", "json", false},
	} {
		if got := project.MayRelay(relay.Request{Command: c.command, Flags: []string{c.flag}}); got != c.want {
			t.Errorf("%s --%s: got %t", c.command, c.flag, got)
		}
	}
}
