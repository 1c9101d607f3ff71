package secrets

import (
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/zricethezav/gitleaks/v8/config"
)

// A new release of gitleaks may use a setting that this package would ignore.
func TestEverySettingIsKnown(t *testing.T) {
	var raw struct{ Rules []map[string]any }
	if err := toml.Unmarshal([]byte(config.DefaultConfig), &raw); err != nil {
		t.Fatal(err)
	}
	known := strings.Fields("id description regex path secretGroup entropy keywords allowlists")
	for _, r := range raw.Rules {
		for setting := range r {
			if !slices.Contains(known, setting) {
				t.Errorf("%s: unknown setting %s", r["id"], setting)
			}
		}
	}
}

func TestEveryRuleCompilesAndCanBeReached(t *testing.T) {
	c := defaultCatalog()
	if len(c.entries) < 200 {
		t.Fatalf("only %d rules", len(c.entries))
	}
	patterns := slices.Concat(c.allowlist().Paths, c.allowlist().Regexes)
	for _, e := range c.entries {
		r := e.rule()
		if r.Regex.isSet() && len(c.hits(strings.ToUpper(strings.Join(r.Keywords, " ")))[e]) == 0 {
			t.Errorf("%s: no keyword leads to it", r.ID)
		}
		patterns = append(patterns, r.Regex, r.Path)
		for _, a := range r.Allowlists {
			patterns = slices.Concat(patterns, a.Paths, a.Regexes)
		}
	}
	for _, p := range patterns {
		if p.isSet() && p.compiled().MatchString("") {
			t.Errorf("%s matches anything", p.compiled())
		}
	}
}

func TestReadingInPartsAgreesWithDecodingAll(t *testing.T) {
	whole, c := decode(config.DefaultConfig), defaultCatalog()
	if len(whole.Rules) != len(c.entries) || len(whole.Allowlist.Paths) != len(c.allowlist().Paths) || !slices.Equal(whole.Allowlist.StopWords, c.allowlist().StopWords) {
		t.Fatalf("%d rules and not %d, or another allowlist", len(c.entries), len(whole.Rules))
	}
	for i, want := range whole.Rules {
		got := c.entries[i].rule()
		if got.ID != want.ID || len(got.Allowlists) != len(want.Allowlists) || !slices.EqualFunc(got.Keywords, want.Keywords, strings.EqualFold) {
			t.Errorf("%s has the keywords %q, and %s has %q", got.ID, got.Keywords, want.ID, want.Keywords)
		}
		if !want.Regex.isSet() && len(want.Keywords) > 0 {
			t.Errorf("KindOfFile would pass over %s", want.ID)
		}
	}
}

func FuzzFind(f *testing.F) {
	f.Add("token =\n 'q8Lm3Vt7Rk" + "2Wn9Xc4Bj6Hd'\n-----BEGIN \xff curl -u a:b")
	f.Fuzz(func(t *testing.T, text string) {
		for _, secret := range Find("a.yaml", text, []int{1, 2}, func(string) bool { return false }) {
			if secret.Line < 1 || secret.Line > 2 {
				t.Errorf("line %d was not asked for", secret.Line)
			}
		}
		Mask("a.yaml", text, text)
	})
}
