package parsed

import (
	"slices"
	"strings"
	"unicode"

	"flow/hygiene/internal/model"
)

// link completes what a Dialect found: it reads each test's body off its code, and joins calls to helpers by name.
func link(files []*model.File) {
	shared := helpers{}
	for _, file := range files {
		adopt(file, nil, file.Tests)
		shared.add(file)
	}
	for _, file := range files {
		own := helpers{}
		own.add(file)
		for test := range file.All() {
			if test.Body.Digest == "" {
				test.Body = model.BodyOf(test.Code)
			}
			linker{test: test, own: own, shared: shared}.linkTest()
		}
	}
}

func adopt(file *model.File, parent *model.Test, tests []*model.Test) {
	for _, test := range tests {
		test.File, test.Parent, test.Position.Path = file, parent, file.Path
		adopt(file, test, test.Cases)
	}
}

type helpers map[string][]*model.Test

func (h helpers) add(file *model.File) {
	for _, test := range file.Tests {
		if test.Kind == model.Helper {
			h[test.Name] = append(h[test.Name], test)
		}
	}
}

type linker struct {
	test        *model.Test
	own, shared helpers
}

// linkTest links the calls in a test's code, in its marks, and in the values of the names around it.
func (l linker) linkTest() {
	l.link(l.test.Code)
	for _, mark := range l.test.Marks {
		l.link(mark.When)
	}
	if scope := l.test.Scope; scope != nil {
		linked := map[*model.Node]bool{}
		l.test.Scope = func(name string) *model.Node {
			value := scope(name)
			if !linked[value] {
				linked[value] = true
				l.link(value)
			}
			return value
		}
	}
}

func (l linker) link(code *model.Node) {
	for node := range code.All() {
		if node.Is(model.Invocation) && node.Helper == nil {
			node.Helper = l.find(node)
		}
	}
}

// find prefers a helper of the test's own group, then of its file, then the only one of that name anywhere.
func (l linker) find(call *model.Node) *model.Test {
	candidates := l.own[call.Word()]
	if len(candidates) == 0 {
		if candidates = l.shared[call.Word()]; len(candidates) != 1 || isOfAnotherClass(call, candidates[0]) {
			return nil
		}
	}
	group := l.test.Root().Group
	fits := func(helper *model.Test) bool { return len(helper.Parameters) == len(call.Kids)-1 }
	for _, preferred := range []func(*model.Test) bool{
		func(helper *model.Test) bool { return helper.Group == group && fits(helper) },
		func(helper *model.Test) bool { return helper.Group == group },
		fits,
	} {
		if at := slices.IndexFunc(candidates, preferred); at >= 0 {
			return candidates[at]
		}
	}
	return candidates[0]
}

// isOfAnotherClass reports whether a call names a class, as Files.touch(path) does, that is not the helper's.
func isOfAnotherClass(call *model.Node, helper *model.Test) bool {
	owner := call.Kid(0).Kid(0)
	isClass := owner.Is(model.Name) && owner.Text != strings.ToUpper(owner.Text) && unicode.IsUpper(rune(owner.Text[0]))
	return isClass && helper.Group != "" && !strings.Contains(helper.Group, owner.Text)
}
