package detect

import (
	"path"
	"slices"
	"strings"
)

const (
	gradleSettings = "settings.gradle settings.gradle.kts"
	gradleBuilds   = "build.gradle build.gradle.kts"
	solutions      = "*.sln *.slnx"
	dotnetProjects = "*.csproj *.fsproj *.vbproj"
	xmlComment     = `(?s)<!--.*?-->`
)

func goCommands(p *project) []command {
	tool, packages, reaches := "go", "./...", scope(p.owns)
	switch workspace, found := p.nearest(func(f folder) bool { return f.hasFile("go.work") }); {
	case found && workspace.dir == p.dir:
		// ./... stops at the edge of a module.
		packages, reaches = "$(go list -m -f '{{.Path}}/...')", p.withMembers(goMembers(workspace))
	case found && !slices.Contains(goMembers(workspace), p.dir):
		tool = "GOWORK=off go"
	}
	isCode := func(file string) bool {
		return path.Ext(file) == ".go" && path.Base(file) != "tools.go" && reaches(file)
	}
	if p.dir != top && !slices.ContainsFunc(p.files(), isCode) {
		return nil // it only pins tools
	}
	return []command{
		{lint, tool + " vet " + packages, reaches},
		// Without -o, a lone main package leaves its binary in the tree.
		{typecheck, tool + " build -o /dev/null " + packages, reaches},
		{tests, p.ifTested(tool+" test "+packages, reaches), reaches},
	}
}

// goMembers returns the folders of the modules that a go.work uses.
func goMembers(workspace folder) (dirs []string) {
	for _, used := range captures(`(?m)^\s*use\s*(\([^)]*\)|.*)`, without(`//.*`, workspace.read("go.work"))) {
		for line := range strings.Lines(used) {
			if dir := strings.Trim(line, "()\"` \t\n"); dir != "" {
				dirs = append(dirs, workspace.at(dir).dir)
			}
		}
	}
	return dirs
}

func rustCommands(p *project) []command {
	manifest := p.readTOML("Cargo.toml")
	if manifest.in("package.metadata")["cargo-fuzz"] != nil {
		return nil // only cargo fuzz can build it
	}
	if cargoRootOf(p.folder) != p.dir {
		return nil // its workspace's commands take it in
	}
	var flags, fetch, clippy string
	if manifest.in("workspace") != nil {
		flags += " --workspace"
	}
	if p.hasFile("Cargo.lock") {
		flags += " --locked"
	} else {
		fetch = "cargo fetch" // writes the lockfile before a gate can
	}
	if p.has("clippy.toml .clippy.toml") || manifest.in("lints.clippy") != nil || manifest.in("workspace.lints.clippy") != nil {
		clippy = "cargo clippy --all-targets" + flags
	}
	members := filter(p.inner(), func(dir string) bool { return cargoRootOf(folder{p.tree, dir}) == p.dir })
	reaches := p.withMembers(append(members, p.dir))
	return []command{
		{setup, fetch, reaches}, {lint, clippy, reaches},
		{typecheck, "cargo check --all-targets" + flags, reaches}, {tests, "cargo test" + flags, reaches},
	}
}

// cargoRootOf returns the folder of a package's workspace, or its own.
// Cargo refuses a package inside a workspace that is neither a member nor excluded.
func cargoRootOf(crate folder) string {
	workspaceIn := func(f folder) table { return f.readTOML("Cargo.toml").in("workspace") }
	root, found := crate.nearest(func(f folder) bool { return workspaceIn(f) != nil })
	workspace := workspaceIn(root)
	isNamed := slices.Contains(workspace.list("members"), root.relative(crate.dir))
	if !found || !isNamed && root.within(workspace.list("exclude")...)(crate.dir) {
		return crate.dir
	}
	return root.dir
}

func mavenCommands(p *project) []command {
	modules := []string{p.dir}
	for i := 0; i < len(modules); i++ {
		parent := folder{p.tree, modules[i]}
		pom := without(xmlComment+`|<profiles>.*?</profiles>`, parent.read("pom.xml"))
		for _, name := range captures(`<module>\s*(.*?)(?:/pom\.xml)?\s*</module>`, pom) {
			if dir := parent.at(name).dir; !slices.Contains(modules, dir) {
				modules = append(modules, dir)
			}
		}
	}
	maven, reaches := p.launcher("mvnw", "mvn"), p.withMembers(modules)
	return []command{{typecheck, maven + " -B test-compile", reaches}, {tests, p.ifTested(maven+" -B test", reaches), reaches}}
}

func gradleCommands(p *project) []command {
	if path.Base(p.dir) == "buildSrc" {
		return nil
	}
	reaches := func(file string) bool {
		root, found := folder{p.tree, path.Dir(file)}.nearest(func(f folder) bool { return f.has(gradleSettings) })
		return p.owns(file) || found && root.dir == p.dir
	}
	gradle, compile := p.launcher("gradlew", "gradle"), ""
	if !strings.Contains(p.read("**/build.gradle **/build.gradle.kts "+gradleSettings), "android") { // whose plugin lacks this task
		compile = gradle + " testClasses"
	}
	return []command{{typecheck, compile, reaches}, {tests, p.ifTested(gradle+" test", reaches), reaches}}
}

// solutionCommands builds and tests the largest solution in a folder. A project that it lacks gets gates of its own.
func solutionCommands(p *project) []command {
	var solution string
	var members []string
	for _, file := range p.find(solutions) {
		listed := captures(`"([^"]+\.(?:cs|fs|vb)proj)"`, without(xmlComment, p.text(file)))
		if solution == "" || len(listed) > len(members) {
			solution, members = file, listed
		}
	}
	for i, member := range members {
		members[i] = path.Join(p.dir, strings.ReplaceAll(member, `\`, "/"))
	}
	return dotnetCommandsFor(p, solution, members)
}

func dotnetCommands(p *project) []command {
	return dotnetCommandsFor(p, p.manifest, []string{p.manifest})
}

// dotnetCommandsFor names the file to build, since dotnet refuses a folder that has several.
func dotnetCommandsFor(p *project, target string, members []string) []command {
	reaches := func(file string) bool {
		owner, _ := folder{p.tree, path.Dir(file)}.nearest(func(f folder) bool { return f.has(dotnetProjects) })
		return slices.ContainsFunc(members, func(member string) bool { return path.Dir(member) == owner.dir })
	}
	name := pathWord(p.relative(target))
	found := []command{{setup, "dotnet restore " + name, reaches}, {typecheck, "dotnet build " + name, reaches}}
	hasTests := func(member string) bool {
		signs := captures(`(?i)(Test\.Sdk|xunit|nunit|mstest|tunit|<IsTestProject>true)`, without(xmlComment, p.text(member)))
		return len(signs) > 0 || len(captures(`(?i)(tests?)\.\w+$`, member)) > 0
	}
	if slices.ContainsFunc(members, hasTests) {
		found = append(found, command{tests, "dotnet test " + name, reaches})
	}
	return found
}
