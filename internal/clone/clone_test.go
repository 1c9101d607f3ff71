package clone

import (
	"crypto/rand"
	"os"
	"testing"

	"flow/internal/seam"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheIDIsDrawnOnce(t *testing.T) {
	home := In(t.TempDir(), seam.Direct)
	before := home.ID()
	first, err := home.EnsureID(rand.Reader)
	must(t, err)
	second, err := home.EnsureID(rand.Reader)
	must(t, err)
	if before != "" || first == "" || second != first || home.ID() != first {
		t.Errorf("got %q, then %q, %q and %q", before, first, second, home.ID())
	}
}

func TestArrivals(t *testing.T) {
	home := In(t.TempDir(), seam.Direct)
	must(t, home.NoteArrivals("A", []string{"one"}))
	must(t, home.NoteArrivals("A", []string{"two"}))
	if !home.HasArrived("A", "one") || home.HasArrived("A", "three") || home.HasArrived("B", "one") {
		t.Error("an arrival was lost, or one was made up")
	}
	must(t, os.Mkdir(home.arrivedPath("B"), 0o777))
	if !home.HasArrived("B", "one") {
		t.Error("where the list cannot be read, an event passes for this clone's own")
	}
}

func TestConsent(t *testing.T) {
	give := func(c Consent) error { return c.Give("digest") }
	remove := func(c Consent) error { return os.Remove(c.path()) }
	type steps = []func(Consent) error
	for name, test := range map[string]struct {
		strange  bool
		steps    steps
		commands string
		needed   bool
	}{
		"this clone's own contract":   {false, nil, "", false},
		"a contract put here by hand": {true, nil, "", true},
		"demanded":                    {false, steps{Consent.Demand}, "", true},
		"given, and demanded again":   {false, steps{give, Consent.Demand}, "digest", true},
		"withdrawn":                   {false, steps{give, remove}, "", true},
	} {
		consent := In(t.TempDir(), seam.Direct).Consent("A", func(Register) bool { return test.strange })
		for _, step := range test.steps {
			must(t, step(consent))
		}
		commands, needed, err := consent.Given()
		if err != nil || commands != test.commands || needed != test.needed || consent.MayBeNeeded() != (len(test.steps) > 0) {
			t.Errorf("%s: got %q, %t, %v", name, commands, needed, err)
		}
	}
}
