package verify

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"flow/contract"
	"flow/hygiene"
	"flow/internal/shell"
	"flow/internal/testrun"
	"flow/ledger"
)

// scriptedChecks returns the requirements that may be run again with other scripts.
func (p *proof) scriptedChecks() []contract.Check {
	return slices.DeleteFunc(slices.Clone(p.change.Terms.Contract.Requirements), func(requirement contract.Check) bool {
		return requirement.Command == "" || requirement.SideEffects || requirement.HeldBack
	})
}

// judgingScripts returns the changed files that a check runs for their verdict. A check may also run the program
// under test, but then it gives it arguments or reads its output.
func (p *proof) judgingScripts(diff hygiene.Diff) []string {
	var scripts []string
	for _, requirement := range p.scriptedChecks() {
		called := testrun.Scripts(requirement.Command)
		for _, file := range diff.Files {
			if file.Before == nil || !slices.Contains(called, file.Before.Path) {
				continue
			}
			name := file.Before.Path
			hasArguments, isRead := callOf(requirement.Command, name)
			asserts := bytes.Contains(file.Before.Content, []byte("assert")) || path.Ext(name) == ".sh" && triesAnother(file, diff)
			if !isRead && (hygiene.IsCheckName(path.Base(name)) || !hasArguments && asserts) {
				scripts = append(scripts, name)
			}
		}
	}
	return scripts
}

// triesAnother reports whether a shell script compares something, and names another file that changed.
func triesAnother(script hygiene.File, diff hygiene.Diff) bool {
	source := string(script.Before.Content)
	compares := slices.ContainsFunc([]string{`" = `, " -eq ", "grep -q", "diff ", "cmp "}, func(sign string) bool {
		return strings.Contains(source, sign)
	})
	return compares && slices.ContainsFunc(diff.Files, func(other hygiene.File) bool {
		if other == script || other.After == nil {
			return false
		}
		return strings.Contains(source, strings.TrimSuffix(path.Base(other.After.Path), path.Ext(other.After.Path)))
	})
}

// callOf says how a command line uses a script: whether it passes arguments, and whether it reads the output.
func callOf(command, script string) (hasArguments, isRead bool) {
	before, after, _ := strings.Cut(command, path.Base(script))
	for _, separator := range []string{"&&", "||", ";", "\n"} {
		after, _, _ = strings.Cut(after, separator)
	}
	after = strings.Trim(after, ` "')`)
	return after != "", strings.ContainsAny(after, "|>") || strings.Contains(before, "$(") || strings.Contains(before, "`")
}

// scriptsOf returns the unexcused edits to the scripts that a check calls, itself or through another script.
func (p *proof) scriptsOf(requirement contract.Check) []testEdit {
	called := testrun.Scripts(requirement.Command)
	program, _, _ := strings.Cut(requirement.Command, " ")
	usesPackage := slices.Contains([]string{"npm", "pnpm", "yarn"}, program)
	isIndirect := usesPackage || len(called) > 0 || slices.Contains([]string{"make", "just", "task", "rake"}, program)
	return p.editsWhere(func(edit testEdit) bool {
		name := edit.Path()
		// A file of tests that gained some is the task's to write. The gates try its old ones.
		if !edit.Alters || edit.Before == nil || edit.Part == hygiene.InlineTests || edit.AddsTests() {
			return false
		}
		if slices.ContainsFunc(requirement.Files, func(frozen contract.File) bool { return frozen.Path == name }) {
			return false // the frozen version has run
		}
		runsRecipe := usesPackage && strings.Contains(requirement.Command, " run ") && name == "package.json"
		return slices.Contains(called, name) || isIndirect && hygiene.IsCheckScript(name) || runsRecipe
	})
}

// oldScriptsOnNewCode finds a check that passes only because the task rewrote a script that it calls.
func (p *proof) oldScriptsOnNewCode(ctx context.Context) error {
	for _, requirement := range p.scriptedChecks() {
		if scripts := p.scriptsOf(requirement); len(scripts) > 0 && p.result.Status == ledger.Passed {
			if err := p.judgeOldScripts(ctx, requirement, scripts); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *proof) judgeOldScripts(ctx context.Context, requirement contract.Check, scripts []testEdit) error {
	if bent := p.bentScript(requirement); p.isWaived(bent) {
		p.addFinding(bent, bentRemedy)
		return nil
	}
	tree, err := p.rolledBackTree(ctx, func(edit testEdit) fate {
		if slices.Contains(pathsOf(scripts), edit.Path()) {
			return asBases
		}
		return asTasks
	})
	if err != nil {
		return err
	}
	planned := commandCheck(p.settings, requirement, ledger.RequirementCheck)
	p.logf("Running %s with the old scripts on the new code", requirement.ID)
	check, err := p.runCheck(ctx, variant{tree: tree, parent: p.change.Head}, planned)
	if err != nil {
		return err
	}
	if check.Status == ledger.Passed {
		p.concludef("%s passes with its old scripts", requirement.ID)
		return nil
	}
	control, err := p.runCheck(ctx, variant{tree: p.change.Tree, parent: p.change.Head}, planned)
	if err != nil {
		return err
	}
	p.logOutput(check)
	if control.Status != ledger.Passed || check.Status != ledger.Failed || check.Cause.IsWeak() || namesNewPart(requirement, scripts) {
		p.notShown(scripts[0].Path(), string(requirement.ID)+" could not be run with the base's version of "+scripts[0].Path())
		return nil
	}
	p.addFinding(p.bentScript(requirement), bentRemedy)
	return nil
}

// namesNewPart reports whether a check asks a script for something that only the task's version has a word for.
func namesNewPart(requirement contract.Check, scripts []testEdit) bool {
	return slices.ContainsFunc(scripts, func(script testEdit) bool {
		return script.After != nil && slices.ContainsFunc(askedOf(requirement.Command, script.Path()), func(word string) bool {
			isName := strings.Trim(word, "0123456789.&|;") != ""
			return isName && bytes.Contains(script.After.Content, []byte(word)) && !bytes.Contains(script.Before.Content, []byte(word))
		})
	})
}

// askedOf returns the words that a command passes to a script, or searches the script for.
func askedOf(command, script string) []string {
	name := path.Base(script)
	_, arguments, _ := strings.Cut(command, name)
	words := strings.Fields(arguments)
	line, _ := shell.Parse(command) // a line that cannot be read searches for nothing
	line.Walk(func(statement *shell.Statement) {
		call := statement.Call().Words
		if len(call) > 2 && call[0] == "grep" && path.Base(call[len(call)-1]) == name {
			words = append(words, call[len(call)-2])
		}
	})
	return words
}

// bentScript returns the finding for a requirement whose check fails with the old scripts.
func (p *proof) bentScript(requirement contract.Check) ledger.Finding {
	return p.bentBy(p.scriptsOf(requirement), string(requirement.ID), string(requirement.ID)+" "+requirement.Command)
}
