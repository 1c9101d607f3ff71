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
	if len(c.Rules) < 200 {
		t.Fatalf("only %d rules", len(c.Rules))
	}
	patterns := slices.Concat(c.Allowlist.Paths, c.Allowlist.Regexes)
	for _, r := range c.Rules {
		if r.Regex.isSet() && len(c.hits(strings.ToUpper(strings.Join(r.Keywords, " ")))[r]) == 0 {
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
