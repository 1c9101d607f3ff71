package code

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"flow/hygiene"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
	"flow/internal/text"
)

// answer is a constant that a function gives for particular inputs, or for all if there are none.
type answer struct {
	inputs, outputs []string // literals, as they are written
	node            *syntax.Node
}

// HasAnswers reports whether SpecialCases could find anything, so that the tests need not be read in vain.
func (c Change) HasAnswers(spec string) bool {
	return slices.ContainsFunc(c.candidates(), func(f *Function) bool { return len(f.oddAnswers(spec)) > 0 })
}

// candidates returns the changed functions, and the new ones that are empty and so have nothing to break.
func (c Change) candidates() []*Function {
	functions := slices.Clone(c.Functions)
	for _, edited := range c.edits {
		for _, function := range edited.after.functions {
			if function.isHollow() && !function.existed {
				functions = append(functions, function)
			}
		}
	}
	return functions
}

func (f *Function) isHollow() bool { return len(f.body.Parts()) == 0 && among(f.file.blocks, f.body) }

// SpecialCases returns the changed functions that answer a test's own input with that test's expected value,
// where the spec names neither.
func (c Change) SpecialCases(spec string, tests []hygiene.Version) []Suspect {
	var suspects []Suspect
	for _, f := range c.candidates() {
		answers := f.oddAnswers(spec)
		if len(answers) == 0 {
			continue
		}
		callers := f.callersAmong(tests)
		var tested []answer
		var where string
		for _, given := range answers {
			if at := slices.IndexFunc(callers, given.isExpectedBy); at >= 0 {
				tested = append(tested, given)
				where = callers[at].path
			}
		}
		if len(tested)*2 <= len(answers) { // a table that goes beyond its tests is a true one
			continue
		}
		var pairs []string
		for _, given := range tested {
			pairs = append(pairs, given.String())
		}
		suspects = append(suspects, Suspect{
			Path: f.Path, Line: tested[0].node.Line, Source: f.Source(),
			Message: fmt.Sprintf("%s returns %s, just as %s expects, and the spec does not say so", f.Name, text.List(pairs), where),
		})
	}
	return suspects
}

func (a answer) String() string {
	inputs := "any input"
	if len(a.inputs) > 0 {
		inputs = strings.Join(a.inputs, " and ")
	}
	return text.Shorten(cmp.Or(strings.Join(a.outputs, " and "), "nothing"), 40) + " for " + text.Shorten(inputs, 40)
}

// oddAnswers returns the function's changed answers, unless they have the look of a table of facts.
// Those for inputs that any code may single out, such as 0, and those in the spec are left out.
func (f *Function) oddAnswers(spec string) []answer {
	answers := f.answers()
	if f.isTable(answers) {
		return nil
	}
	return slices.DeleteFunc(answers, func(given answer) bool {
		inSpec := func(literal string) bool { return !isCommon(literal) && mentions(spec, literal) }
		telling := slices.ContainsFunc(given.outputs, func(literal string) bool { return !isCommon(literal) })
		odd := slices.ContainsFunc(given.inputs, func(literal string) bool {
			return !isCommon(literal) && !isWord(literal) && (telling || len(literal) > 2)
		})
		isStub := len(given.inputs) == 0 && (telling || !f.existed)
		return !odd && !isStub ||
			slices.ContainsFunc(given.inputs, inSpec) || slices.ContainsFunc(given.outputs, inSpec) ||
			!f.isChangedAt(given.node)
	})
}

func (f *Function) isChangedAt(node *syntax.Node) bool {
	start, _ := f.file.span(node)
	if from, to := f.file.span(f.node); start < from || start >= to { // it is in a map that the function uses
		return f.before == nil || !strings.Contains(f.before.source, node.Text)
	}
	for _, s := range slices.Backward(f.statements) {
		if from, to := f.file.span(s.node); from <= start && start < to {
			return s.changed
		}
	}
	return !f.existed
}

// answers returns the constants that the function gives in a branch for particular inputs, from a literal map,
// or whatever its inputs are.
func (f *Function) answers() []answer {
	if result := f.constantResult(); result != nil || f.isHollow() {
		mayOverride := f.isMethod && f.file.grammar != syntax.Java || strings.Contains(f.node.Text, "@Override")
		if mayOverride || len(f.parameters()) == 0 || f.isAnonymous() {
			return nil
		}
		return []answer{{outputs: literalsOf(result), node: cmp.Or(result, f.body)}}
	}
	answers := f.answersInMapsUnder(f.file.root)
	for node := range f.body.All() {
		answers = append(answers, answersInMap(node)...)
		inputs, outcome := f.branchOf(node)
		if outputs := literalsOf(f.valueOf(outcome)); len(inputs) > 0 && len(outputs) > 0 && !isEmpty(outputs[0]) {
			answers = append(answers, answer{inputs: inputs, outputs: outputs, node: outcome})
		}
	}
	return answers
}

// branchOf returns the literals that select a branch, and what it leads to. For any other node it returns nothing.
func (f *Function) branchOf(node *syntax.Node) (inputs []string, outcome *syntax.Node) {
	parts := node.Parts()
	switch {
	case len(parts) < 2:
		return nil, nil
	case node.Is("CaseClause", "case_clause", "switch_case", "switch_rule", "switch_block_statement_group", "when", "match_arm"):
		return scalarsIn(parts[0]), parts[len(parts)-1]
	case node.Is("conditional_expression") && len(parts) == 3:
		return f.singledOutBy(parts[1]), parts[0]
	}
	return f.singledOutBy(child(node, "condition", "Cond")), child(node, "consequence", "Body", "body")
}

// singledOutBy returns the literals with which a condition compares a parameter.
func (f *Function) singledOutBy(condition *syntax.Node) []string {
	source := condition.Source()
	isParameter := func(name string) bool { return slices.Contains(f.parameters(), name) }
	if !words().equality.MatchString(source) || !slices.ContainsFunc(words().identifier.FindAllString(source, -1), isParameter) {
		return nil
	}
	return scalarsIn(condition)
}

func (f *Function) parameters() []string {
	list := child(f.node, "parameters", "parameter")
	if list == nil {
		list = f.node.Child("Type").Child("Params")
	}
	names := words().identifier.FindAllString(list.Source(), -1)
	return slices.DeleteFunc(names, func(name string) bool { return strs.OneOf(name, "self", "cls") })
}

// caller is a file of tests that names a function.
type caller struct {
	path  string
	lines []string
}

// callersAmong also looks at the tests in the function's own file.
func (f *Function) callersAmong(tests []hygiene.Version) []caller {
	var callers []caller
	for _, test := range append(slices.Clone(tests), hygiene.Version{Path: f.Path, Content: f.file.inlineTests()}) {
		if source := string(test.Content); mentions(source, f.Name) {
			callers = append(callers, caller{path: test.Path, lines: strings.Split(source, "\n")})
		}
	}
	return callers
}

// isExpectedBy reports whether a few adjacent lines of a test hold all of the answer's literals.
func (a answer) isExpectedBy(test caller) bool {
	const reach = 4
	wanted := slices.DeleteFunc(slices.Concat(a.inputs, a.outputs), func(literal string) bool {
		return strs.OneOf(strings.ToLower(literal), "true", "false") || isEmpty(literal) // an assertion need not spell them
	})
	for i := range test.lines {
		near := strings.Join(test.lines[i:min(i+reach, len(test.lines))], "\n")
		if !slices.ContainsFunc(wanted, func(literal string) bool { return !mentions(near, literal) }) {
			return true
		}
	}
	return false
}
