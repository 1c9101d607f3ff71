package detect

import (
	"cmp"
	"encoding/json"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// nodePackage is a package.json.
type nodePackage struct {
	Name            string
	Scripts         map[string]string
	Dependencies    map[string]string
	DevDependencies map[string]string
	Workspaces      json.RawMessage
	PackageManager  string
	DevEngines      struct{ PackageManager struct{ Name string } }

	members []string // the folders of its workspace's other packages
}

func (f folder) nodePackage() *nodePackage {
	if known := f.packages[f.dir]; known != nil {
		return known
	}
	manifest := &nodePackage{}
	f.packages[f.dir] = manifest
	f.readJSON("package.json", manifest)
	var listed struct{ Packages []string }
	_ = json.Unmarshal(manifest.Workspaces, &listed) // it is this, or a plain list
	_ = yaml.Unmarshal([]byte(f.read("pnpm-workspace.yaml")), &listed)
	if globs := slices.Concat(listed.Packages, jsonStrings(manifest.Workspaces)); len(globs) > 0 {
		for _, file := range f.find("*/**/package.json") {
			if f.lists(globs, path.Dir(file)) {
				manifest.members = append(manifest.members, path.Dir(file))
			}
		}
	}
	return manifest
}

// nodeRoot returns the folder of the workspace that a package is a member of, or its own.
func (f folder) nodeRoot() folder {
	if root, found := f.nearest(func(above folder) bool { return slices.Contains(above.nodePackage().members, f.dir) }); found {
		return root
	}
	return f
}

// packageManager holds the commands to run a script, to run an installed tool, to install with a lockfile
// and without one, and to run a script in each member of a workspace that has it. None writes a lockfile.
type packageManager struct{ name, lockfiles, run, exec, install, installUnlocked, runInMembers string }

func packageManagers() []packageManager {
	return []packageManager{
		{"pnpm", "pnpm-lock.yaml", "pnpm run", "pnpm exec", "pnpm install --frozen-lockfile", "pnpm install --no-lockfile", "pnpm -r run"},
		{"yarn", "yarn.lock", "yarn run", "yarn run", "yarn install --frozen-lockfile", "yarn install --no-lockfile", ""},
		{"bun", "bun.lock bun.lockb", "bun run", "bun run", "bun install --frozen-lockfile", "bun install --no-save", ""},
		{
			"npm", "package-lock.json npm-shrinkwrap.json", "npm run", "npx --no-install", "npm ci", "npm install --no-package-lock",
			"npm run --workspaces --if-present",
		},
	}
}

// findPackageManager takes the one that the project declares, or else the one whose lockfile it has.
func findPackageManager(root folder) packageManager {
	manifest, all := root.nodePackage(), packageManagers()
	declared, version, _ := strings.Cut(cmp.Or(manifest.PackageManager, manifest.DevEngines.PackageManager.Name), "@")
	at := slices.IndexFunc(all, func(m packageManager) bool { return m.name == declared })
	if at < 0 {
		at = slices.IndexFunc(all, func(m packageManager) bool { return root.has(m.lockfiles + " " + m.name + "-workspace.yaml") })
	}
	if at < 0 {
		at = len(all) - 1
	}
	manager := all[at]
	if !root.has(manager.lockfiles) {
		manager.install = manager.installUnlocked
	}
	if manager.name == "yarn" && (root.hasFile(".yarnrc.yml") || version != "" && !strings.HasPrefix(version, "1.")) {
		manager.install = "yarn install --immutable"
	}
	return manager
}

// scriptNames returns the usual names of a step's script, the most usual first.
func scriptNames(wanted step) []string {
	return strings.Fields(map[step]string{
		lint:      "lint lint:check lint:ci check:lint",
		typecheck: "typecheck type-check check-types check:types types:check",
		tests:     "test test:ci test:run test:unit",
	}[wanted])
}

func nodeCommands(p *project) []command {
	manifest, root := p.nodePackage(), p.nodeRoot()
	manager := findPackageManager(root)
	var found []command
	if root.dir == p.dir && len(manifest.Dependencies)+len(manifest.DevDependencies)+len(manifest.members) > 0 {
		found = append(found, command{setup, manager.install, p.withMembers(append([]string{p.dir}, manifest.members...))})
	}
	for _, wanted := range []step{lint, typecheck, tests} {
		var lines []string
		for _, name := range scriptNames(wanted) {
			if p.hasScript(name) {
				lines = append(lines, manager.run+" "+name)
			}
		}
		line, calls := p.firstSafe(wanted, lines)
		own := p.nodeCommand(wanted, line, calls)
		if line == "" && wanted == typecheck {
			own.line = compilerCheck(p, manager)
		}
		found = append(found, own, inMembers(p, manager, own))
	}
	return found
}

// hasScript leaves out a script that does nothing but print, as the one that npm init writes.
func (f folder) hasScript(name string) bool {
	return slices.ContainsFunc(f.follow(f.nodePackage().Scripts[name]), func(c call) bool { return !c.isInert() })
}

// nodeCommand returns the command for a line that starts some calls.
func (p *project) nodeCommand(wanted step, line string, calls []call) command {
	if wanted == tests {
		if slices.ContainsFunc(calls, func(c call) bool {
			return c.starts("react-scripts craco") || c.starts("vitest") && !anyOf(c.words, "run --run")
		}) {
			line = "CI=true " + line // or it may watch for ever
		}
		return command{wanted, line, p.testsRunBy(calls)}
	}
	var dirs []string
	for _, c := range calls {
		dirs = append(dirs, c.dir)
	}
	return command{wanted, line, p.withMembers(append(dirs, p.dir))}
}

// inMembers returns one command that runs a step's script in every member of a workspace, those to come too.
// It returns none if that would repeat some of the root's own command, or start a script that is no gate.
func inMembers(p *project, manager packageManager, own command) command {
	name := scriptNames(own.step)[0]
	members := filter(p.nodePackage().members, func(dir string) bool { return folder{p.tree, dir}.nodePackage().Scripts[name] != "" })
	isUnfit := func(dir string) bool {
		isRunAlready := own.line != "" && slices.ContainsFunc(folder{p.tree, dir}.files(), func(file string) bool {
			return (own.step != tests || p.isTest(file)) && own.reaches(file)
		})
		return isRunAlready || p.isAside(dir, sideFolders) || !folder{p.tree, dir}.hasScript(name)
	}
	if manager.runInMembers == "" || len(members) == 0 || slices.ContainsFunc(members, isUnfit) {
		return command{}
	}
	line := manager.runInMembers + " " + name
	calls := p.follow(line)
	if objectionTo(calls) != "" {
		return command{}
	}
	return p.nodeCommand(own.step, line, calls)
}

// compilerCheck returns the command that checks a package's types without a script, or "".
func compilerCheck(p *project, manager packageManager) string {
	manifest := p.nodePackage()
	var settings struct{ Files []json.RawMessage }
	p.readJSON("tsconfig.json", &settings)
	onlyRefers := settings.Files != nil && len(settings.Files) == 0 // tsc would check nothing
	isShared := len(manifest.members) > 0                           // the members extend it
	if !p.hasFile("tsconfig.json") || manifest.Dependencies["typescript"]+manifest.DevDependencies["typescript"] == "" || onlyRefers || isShared {
		return ""
	}
	var options compilerOptions
	options.read(p.folder, "tsconfig.json", maxExtends)
	line := manager.exec + " tsc --noEmit"
	if options.Incremental || options.Composite {
		line += " --incremental false --composite false" // or it writes a .tsbuildinfo
	}
	if options.EmitDeclarationOnly {
		line += " --emitDeclarationOnly false" // or an older tsc refuses --noEmit
	}
	return line
}

// compilerOptions are those of a tsconfig.json that do not go with --noEmit.
type compilerOptions struct{ Incremental, Composite, EmitDeclarationOnly bool }

// maxExtends is how many files deep `extends` is followed. It also ends a cycle.
const maxExtends = 5

// read takes a file's options on top of those of the repository's files that it extends.
func (o *compilerOptions) read(f folder, name string, depth int) {
	var links struct{ Extends json.RawMessage }
	f.readJSON(name, &links)
	for _, parent := range jsonStrings(links.Extends) {
		if depth > 0 && strings.HasPrefix(parent, ".") {
			o.read(f.at(path.Dir(parent)), strings.TrimSuffix(path.Base(parent), ".json")+".json", depth-1)
		}
	}
	f.readJSON(name, &struct{ CompilerOptions *compilerOptions }{o})
}
