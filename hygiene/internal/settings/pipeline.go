package settings

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/strs"
)

// pipeline reads the steps of any CI service's YAML.
func (r *reader) pipeline(root *node) {
	triggers := root.get("on")
	events := triggers.values()
	if len(triggers.children) > 0 && triggers.children[0].key != "" {
		events = nil
		for _, event := range triggers.children {
			events = append(events, event.key)
		}
	}
	byHand := len(events) > 0 && !slices.ContainsFunc(events, func(event string) bool { return event != "workflow_dispatch" })
	for _, top := range root.children {
		jobs := []*node{top}
		if strs.Listed("jobs tasks", top.key) {
			jobs = top.children
		}
		for _, job := range jobs {
			r.steps(job, job.key, unless(!byHand, "its workflow runs only by hand"))
		}
	}
}

func (r *reader) steps(n *node, job, muted string) {
	muted = cmp.Or(muted, mutedBy(n))
	origin := r.origin(job, n.line)
	origin.isJob, origin.muted = true, muted
	switch {
	case strs.Listed("env with strategy on variables", n.key):
		return
	case n.value != "" && strs.Listed("run script before_script command cmd cmds commands test_script bash", n.key):
		// Services differ in how they treat pipes, so only GitHub's default shell is taken to hide a status.
		pipefail := !strings.Contains(r.Path, ".github/") || strings.Contains(r.Text, "shell: bash")
		(&script{reader: r, origin: origin, errexit: true, pipefail: pipefail}).run(r.withVariables(n.value))
	case n.get("uses").value != "":
		action, _, _ := strings.Cut(n.get("uses").value, "@")
		name := strings.TrimSuffix(path.Base(action), path.Ext(action))
		args := splitWords(n.get("with").get("args").value)
		switch {
		case strings.Contains(action, "workflows/") || strings.HasPrefix(action, "./"):
			r.addCommand(origin, []string{"./check-" + name})
		case name == "cargo":
			r.addCommand(origin, slices.Concat([]string{name, n.get("with").get("command").value}, args))
		case name == "golangci-lint-action":
			r.addCommand(origin, append([]string{"golangci-lint", "run"}, args...))
		case strings.HasPrefix(action, "pre-commit"):
			r.addCommand(origin, []string{"pre-commit"})
		default:
			r.addCommand(origin, append([]string{strings.TrimSuffix(name, "-action")}, args...))
		}
	}
	for _, child := range n.children {
		if child.key == "" && child.value != "" {
			child = &node{key: n.key, value: child.value, line: child.line}
		}
		r.steps(child, job, muted)
	}
}

// withVariables fills in the variables that name a program, as in ${{ env.CARGO }} test.
func (r *reader) withVariables(script string) string {
	for _, e := range r.entries {
		if _, name, found := strings.Cut(e.name, ".env."); found && !strings.ContainsAny(e.value, "$ \n") && e.value != "" && len(script) < maxSize {
			script = strings.ReplaceAll(script, "${{ env."+name+" }} ", e.value+" ")
		}
	}
	return script
}

// mutedBy says how a job or step is kept from failing the build, if it is.
func mutedBy(n *node) string {
	for _, option := range n.children {
		value := strings.Trim(option.value, "${} \n")
		never := isOff(value) || strings.HasPrefix(value, "false &&") || strings.HasSuffix(value, "&& false")
		if strs.Listed("continue-on-error allow_failure continueOnError soft_fail ignore_error", option.key) && isOn(value) ||
			strs.Listed("if condition enabled", option.key) && never || option.key == "when" && strs.Listed("manual never", value) {
			return option.key + ": " + value
		}
	}
	if rules := n.get("rules").children; len(rules) > 0 && len(rules[0].children) == 1 {
		return mutedBy(rules[0])
	}
	return ""
}

// hooks reads pre-commit's hooks.
func (r *reader) hooks(root *node) {
	for _, repo := range root.get("repos").children {
		for _, hook := range repo.get("hooks").children {
			id := hook.get("id").value
			origin := r.origin(id, hook.line)
			origin.isJob = true
			origin.muted = unless(!slices.Equal(hook.get("stages").values(), []string{"manual"}), "it runs only by hand")
			command := cmp.Or(hook.get("entry").value, strings.Replace(id, "golangci-lint", "golangci-lint run", 1))
			(&script{reader: r, origin: origin}).run(command + " " + strings.Join(hook.get("args").values(), " "))
		}
	}
}
