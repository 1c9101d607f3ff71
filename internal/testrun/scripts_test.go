package testrun

import (
	"slices"
	"testing"
)

func TestScripts(t *testing.T) {
	for command, want := range map[string][]string{
		"./check.sh data.txt":                     {"check.sh"},
		"env A=1 python3 -u tools/a.py in.json":   {"tools/a.py"},
		"(cd web && node t.js) && sh -e x.sh":     {"web/t.js", "x.sh"},
		"timeout 5 sh -c 'cd a; ../b.sh'":         {"b.sh"},
		"python3 -m pytest tests/a.py":            nil,
		"go test ./a; /bin/x; sh $X":              nil,
		"sh < ci/a.sh; . ./env.sh; ./env.sh":      {"ci/a.sh", "env.sh"},
		"uv run --with x python 'my tools/a.py'":  {"my tools/a.py"},
		"node -r ./hook.js a.js && go run gen.go": {"a.js", "gen.go"},
		"node --test a.js; ruby -e 'exit 0'":      nil,
		"cd $DIR && ./a.sh":                       nil,
		"./a.sh '":                                nil,
		".venv/bin/python a.py":                   {"a.py"},
		"sudo ./a.sh; env -C web node t.js":       {"a.sh", "web/t.js"},
		"bin/bundle exec rspec; sh a.sh -c b/c":   {"bin/bundle", "a.sh"},
		"x <(cd a; ./b.sh); ./c.sh":               {"a/b.sh", "c.sh"},
	} {
		if got := Scripts(command); !slices.Equal(got, want) {
			t.Errorf("Scripts(%q) = %q, want %q", command, got, want)
		}
	}
}
