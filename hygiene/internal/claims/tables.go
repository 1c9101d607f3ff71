package claims

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// notInAnyRow is the Detail of a check that was left out when others were folded into a table.
const notInAnyRow = "is made by no row of the table that replaces it"

// folding is what is known of a test that has gained rows. It remembers its answers, since each old check meets many new ones.
type folding struct {
	turns []turn
	// inputs holds, for each kind of old check that changed, the inputs for which the test made it.
	inputs    map[kindOfCheck]map[string]bool
	variables map[*model.Test][]string
	rowless   map[rowSearch]bool
}

// kindOfCheck is what the checks have in common that one check of a table can replace.
type kindOfCheck struct{ field, subject string }

func (c *Check) kind() kindOfCheck { return kindOfCheck{c.field(), c.subject.Word()} }

// rowSearch asks for the row that makes an old check. Unless the table works out what it expects, that has to be in the row too.
type rowSearch struct {
	old      *Check
	worksOut bool
}

// newFolding takes the old checks that changed. It returns nil if there are none, or no rows to look for them in.
func newFolding(revision Revision, world Surroundings, changed []*Check) *folding {
	if len(changed) == 0 {
		return nil
	}
	turns := turnsOf(revision, world)
	if len(turns) == 0 {
		return nil
	}
	f := &folding{turns: turns, inputs: map[kindOfCheck]map[string]bool{}, variables: map[*model.Test][]string{}, rowless: map[rowSearch]bool{}}
	for _, old := range changed {
		if old.isErrorGuard() {
			continue
		}
		if f.inputs[old.kind()] == nil {
			f.inputs[old.kind()] = map[string]bool{}
		}
		f.inputs[old.kind()][strings.Join(literals(old.subject), "\n")] = true
	}
	return f
}

// lossInFolding returns the Detail of what an old check lost when it became now, which runs for the rows of a table. It may be empty.
func (c *comparison) lossInFolding(old, now *Check) string {
	if c.folding == nil || old.aside || old.isErrorGuard() || c.folding.runsForRows(old) || !c.folding.runsForRows(now) {
		return ""
	}
	conditions := slices.Clone(now.guards)
	for _, exit := range now.exits {
		conditions = append(conditions, exit.When)
	}
	isForeign := func(condition *model.Node) bool {
		return !c.folding.readsRows(now.Owner, condition) && c.isNewCondition(condition, model.And, old)
	}
	switch {
	case len(conditions) > old.hurdles() && slices.ContainsFunc(conditions, isForeign):
		return nowConditional
	case asksOnlyForSomething(old, now), c.folding.hasNoRow(rowSearch{old, now.expected.Dotted() == ""}):
		return notInAnyRow
	}
	return ""
}

// isSwitchedByRow reports whether only a row decides if now runs, and a row with old's input makes old's very claim.
func (c *comparison) isSwitchedByRow(old, now *Check) bool {
	if c.folding == nil || slices.ContainsFunc(now.guards, func(guard *model.Node) bool { return !c.folding.readsRows(now.Owner, guard) }) {
		return false
	}
	isOld := func(made claim) bool {
		return made.operator == old.operator && made.negated == old.negated && made.field() == old.field() && made.expected.String() == old.expected.String()
	}
	return !c.folding.runsForRows(old) && slices.ContainsFunc(c.folding.turns, func(one turn) bool {
		return slices.ContainsFunc(one.claims, isOld) && !slices.ContainsFunc(literals(old.code), one.lacks)
	})
}

// asksOnlyForSomething reports whether now takes almost any result of the call or field of which old expected one value.
func asksOnlyForSomething(old, now *Check) bool {
	namesValue := old.strength() == exact && len(literals(old.expected)) > 0 && !isEmpty(old.expected)
	return namesValue && !now.opaque && now.strength() == vague && old.subject.Word() == now.subject.Word()
}

// hasNoRow reports whether something shows that no row makes an old check. A value of its set-up may be written in
// another way, so that one is missing shows it only if there are also fewer rows than there were inputs.
func (f *folding) hasNoRow(search rowSearch) bool {
	if answer, isKnown := f.rowless[search]; isKnown {
		return answer
	}
	old := search.old
	checking := slices.DeleteFunc(slices.Clone(f.turns), func(one turn) bool { return !one.checks(old.claim) })
	input, written := literals(old.subject), literals(old.written.code)
	if search.worksOut {
		written = literals(old.written.subject)
	}
	optsOut := len(input) > 0 && !anyHas(checking, input) && anyHas(f.turns, input)
	isRewritten := old.via == nil && !anyHas(checking, written)
	isShort := len(checking) < len(f.inputs[old.kind()])
	f.rowless[search] = (optsOut || isRewritten || isShort) && !anyHas(checking, literals(old.code))
	return f.rowless[search]
}

func (f *folding) runsForRows(check *Check) bool {
	return len(check.loops) > 0 || f.readsRows(check.Owner, check.code)
}

// readsRows reports whether some code of a test or subtest reads the row of a table around it.
func (f *folding) readsRows(owner *model.Test, code *model.Node) bool {
	if _, isKnown := f.variables[owner]; !isKnown {
		f.variables[owner] = rowVariables(owner)
	}
	return readsAny(code, f.variables[owner])
}

// rowVariables returns the variables that receive the rows of the tables around a test or subtest, and those that it copies them to.
func rowVariables(owner *model.Test) []string {
	var names []string
	for test := owner; test != nil; test = test.Parent {
		for _, table := range test.Tables {
			names = append(names, table.Variables.Words()...)
		}
	}
	for node := range owner.Code.All() {
		if node.Is(model.Assign) && !node.Kid(1).Has(model.Invocation) && readsAny(node.Kid(1), names) {
			names = append(names, node.Kid(0).Dotted())
		}
	}
	return names
}

func readsAny(code *model.Node, names []string) bool {
	return len(names) > 0 && slices.ContainsFunc(code.Words(), func(word string) bool { return slices.Contains(names, word) })
}
