package config

import (
	"testing"

	"pgregory.net/rapid"
)

func TestRenderKeepsAnyBranchName(t *testing.T) {
	for _, base := range []string{"", "main", "1.10", "null", "true", "#12", "!x", "&a", "{a}", `it's"`, "<<", "@", "a\nb: c", "größe"} {
		expect(t, mustParse(t, string(Proposal{}.Render(base))).Base, base)
	}
	for _, base := range []string{"-x", "\xff"} {
		expect(t, mustParse(t, string(Proposal{}.Render(base))).Base, "")
	}
	rapid.Check(t, func(t *rapid.T) {
		base := rapid.StringMatching(`[^-\x00][^\x00]*`).Draw(t, "base")
		if config, err := Parse(Proposal{}.Render(base)); err != nil || config.Base != base {
			t.Fatalf("got %+v, %v", config, err)
		}
	})
}
