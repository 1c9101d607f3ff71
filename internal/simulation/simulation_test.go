package simulation

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

var (
	firstSeed = flag.Int("first", 1, "the first seed to simulate")
	seedCount = flag.Int("seeds", 2*longEvery, "how many seeds to simulate")
	longOnly  = flag.Bool("long", false, "pass over the short runs among them")
	endsOnly  = flag.Bool("endings", false, "play only the ending runs among them")
)

func TestSeeds(t *testing.T) {
	s := newSite(t)
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		if *longOnly && seed%longEvery != 0 || *endsOnly && !isEnding(seed) {
			continue
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) { s.play(t, seed) })
	}
	var report strings.Builder
	for _, what := range slices.Sorted(maps.Keys(s.tally)) {
		fmt.Fprintf(&report, "\n%7d  %s", s.tally[what], what)
	}
	t.Log(report.String())
}

// Each of these has caught a planted bug that the first seeds miss: a failed append that was acknowledged, and a stale verdict that was kept.
func TestSeedsThatCaughtBugs(t *testing.T) {
	s := newSite(t)
	for _, seed := range []int{12, 35} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { s.play(t, seed) })
	}
}

// Seed 13 is an ending run, and has caught a planted bug too.
func TestOneSeedGivesOneRun(t *testing.T) {
	s := newSite(t)
	var earlier string
	for _, seed := range []int{42, 44, 13} {
		first, second := s.play(t, seed), s.play(t, seed)
		if first != second {
			t.Errorf("seed %d gave\n%s\nand then\n%s", seed, first, second)
		}
		if first == earlier {
			t.Errorf("seed %d gave the logs of the seed before", seed)
		}
		earlier = first
	}
}
