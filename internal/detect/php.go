package detect

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"
)

const phpunitSettings = "phpunit.xml phpunit.dist.xml phpunit.xml.dist"

type composerManifest struct {
	Scripts    map[string]json.RawMessage
	Require    map[string]string
	RequireDev map[string]string `json:"require-dev"`
	Config     struct {
		BinDir    string `json:"bin-dir"`
		VendorDir string `json:"vendor-dir"`
	}
}

func (f folder) composer() (manifest composerManifest) {
	f.readJSON("composer.json", &manifest)
	return manifest
}

// script returns the command lines of a script, with Composer's own shorthands written out.
func (m composerManifest) script(name string) []string {
	lines := jsonStrings(m.Scripts[name])
	for i, line := range lines {
		if rest, isShort := strings.CutPrefix(line, "@"); isShort {
			lines[i] = rest
			if first, _, _ := strings.Cut(rest, " "); m.Scripts[first] != nil {
				lines[i] = "composer run-script " + rest
			}
		}
	}
	return lines
}

// jsonStrings reads a string, or a list of them.
func jsonStrings(raw json.RawMessage) (list []string) {
	var one string
	if json.Unmarshal(raw, &one) == nil {
		return []string{one}
	}
	_ = json.Unmarshal(raw, &list) // anything else is none
	return list
}

func phpCommands(p *project) []command {
	manifest := p.composer()
	tool := func(name, args string) string {
		bin := cmp.Or(manifest.Config.BinDir, path.Join(cmp.Or(manifest.Config.VendorDir, "vendor"), "bin"))
		return strings.TrimSpace(pathWord(path.Join(bin, name)) + " " + args)
	}
	needs := func(name string) bool { return manifest.Require[name]+manifest.RequireDev[name] != "" }
	candidates := map[step][]string{}
	for wanted, names := range map[step]string{lint: "lint lint:check", typecheck: "phpstan analyse", tests: "test tests"} {
		for name := range strings.FieldsSeq(names) {
			if manifest.Scripts[name] != nil {
				candidates[wanted] = append(candidates[wanted], "composer run-script "+name)
			}
		}
	}
	if p.has("phpcs.xml phpcs.xml.dist .phpcs.xml .phpcs.xml.dist") {
		candidates[lint] = append(candidates[lint], tool("phpcs", ""))
	}
	if p.has("phpstan.neon phpstan.neon.dist phpstan.dist.neon") {
		candidates[typecheck] = append(candidates[typecheck], tool("phpstan", "analyse --no-progress"))
	}
	suites := strings.Join(captures(`(?s)<testsuite\b(.*?)</testsuite>`, without(xmlComment, p.readFirst(phpunitSettings))), "")
	named := captures(`<(?:directory|file)[^>]*>\s*([^<]*?)\s*<`, suites)
	args := "--do-not-cache-result"
	if !p.has(phpunitSettings) && slices.ContainsFunc(p.tests(), p.within("tests")) {
		args, named = args+" tests", []string{"tests"}
	}
	switch {
	case needs("pestphp/pest"):
		candidates[tests] = append(candidates[tests], tool("pest", ""))
	case p.has(phpunitSettings) && (p.dir == top || len(manifest.RequireDev) > 0), needs("phpunit/phpunit"):
		candidates[tests] = append(candidates[tests], tool("phpunit", args))
	}
	found := []command{{step: setup, line: "composer install --no-interaction"}}
	for _, wanted := range []step{lint, typecheck, tests} {
		chosen := command{step: wanted}
		chosen.line, _ = p.firstSafe(wanted, candidates[wanted])
		if wanted == tests && len(named) > 0 {
			chosen.reaches = p.within(named...)
		}
		found = append(found, chosen)
	}
	return found
}
