package ruby

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// finish lowers the code of all that was declared.
func (r *reader) finish() {
	for _, found := range r.found {
		if !r.spend(len(found.skips) + len(found.group.hooks)) {
			return
		}
		test := found.test
		if test.Code == nil {
			test.Code = r.codeOf(found)
		}
		if test.IsSupport() {
			r.finishSupport(found)
		} else {
			r.finishTest(found)
		}
		if test.Parent == nil && (test.Kind != model.Runner || test.Code.Has(model.SkipTest)) {
			r.file.Tests = append(r.file.Tests, test)
		}
	}
}

func (r *reader) codeOf(found *declaration) *model.Node {
	line := found.test.Position.Line
	code := r.lowerIn(found.group, found.code)
	if code == nil {
		return model.New(model.Block, line)
	}
	if !found.test.IsSupport() {
		found.test.Body = model.BodyOf(code)
		for _, loop := range slices.Backward(found.loops) {
			code = model.New(model.Loop, loop.Line, loop.Kid(0), loop.Kid(1), code)
		}
	}
	b := binder{reader: r, group: found.group, seen: r.locals}
	b.bind(code)
	if !code.Is(model.Block) {
		return model.New(model.Block, line, append(b.assignments, code)...)
	}
	return model.New(model.Block, line, append(b.assignments, code.Kids...)...)
}

func (r *reader) finishSupport(found *declaration) {
	test := found.test
	if found.code.Is("method", "singleton_method") {
		test.Parameters = parameterNames(found.code.Child("parameters"))
	}
	if test.Name == "around hook" && !runsExample(found.code) {
		test.Code.Kids = append(test.Code.Kids, model.New(model.SkipTest, test.Position.Line))
	}
	for _, skip := range found.skips {
		// A hook that is only sometimes declared only sometimes skips.
		if strs.HasSuffix(test.Name, " hook") && skip.condition != nil && test.Code.Has(model.SkipTest) {
			test.Code = model.New(model.If, skip.line, skip.condition.Negated(), test.Code, nil)
		}
	}
}

// runsExample reports whether an around hook does anything with its example.
func runsExample(hook *syntax.Node) bool {
	example := hook.Child("parameters").Part(0).Source()
	for node := range hook.Child("body").All() {
		if node.Is("yield", "super") || node.Is("identifier") && strs.OneOf(node.Text, example, "_1", "it") {
			return true
		}
	}
	return false
}

func (r *reader) finishTest(found *declaration) {
	test := found.test
	test.Focus = found.focus
	if len(test.Cases) > 0 {
		var examples []*model.Node
		for _, example := range test.Cases {
			examples = append(examples, model.Ident(example.Position.Line, "example"))
		}
		test.Body = model.BodyOf(model.New(model.List, test.Position.Line, append(examples, model.Leaf(model.String, 0, found.group.name))...))
		return
	}
	test.Hooks = found.group.allHooks(map[*group]bool{})
	for _, skip := range found.skips {
		test.SkipWhen(skip.condition.Replace(r.literalConstant), skip.line)
	}
	test.Scope = r.scopeOf(found)
	addRows(test, len(found.loops))
}

// scopeOf returns the constants that a test's skips name. Its code binds the ones that it uses by itself.
func (r *reader) scopeOf(found *declaration) model.Scope {
	values := map[string]*model.Node{}
	for _, skip := range found.skips {
		for name := range skip.condition.All() {
			if code := r.constants[name.Dotted()]; code != nil && r.afford(code) {
				values[name.Text] = r.lowerIn(found.group, code)
			}
		}
	}
	return func(name string) *model.Node { return values[name] }
}

func (r *reader) literalConstant(name *model.Node) *model.Node {
	if code := r.constants[name.Text]; code.Is("true", "false", "nil") {
		return r.Lower(code)
	}
	return name
}

// binder assigns the lets and constants that code uses, as if the code began with them.
type binder struct {
	*reader
	group       *group
	seen        map[string]bool
	assignments []*model.Node
}

func (b *binder) bind(code *model.Node) {
	for name := range code.All() {
		if !name.Is(model.Name) || b.seen[name.Text] {
			continue
		}
		b.seen[name.Text] = true
		let := b.group.value(name.Text)
		if subject := b.group.value("subject"); subject != nil && subject.name == name.Text {
			let = subject
		}
		if let == nil || let.code == nil || !b.afford(let.code) {
			continue
		}
		definition := b.lowerIn(b.group, let.code)
		if let.code.Is("block", "do_block") {
			if definition = valueOf(model.New(model.Closure, let.code.Line, definition)); definition.Is(model.Closure) {
				definition = model.Invoke(let.code.Line, definition)
			}
		}
		for attribute := range strings.FieldsFuncSeq(let.attribute, func(c rune) bool { return c == '.' }) {
			definition = send(let.code.Line, definition, attribute)
		}
		b.bind(definition)
		b.assignments = append(b.assignments, model.New(model.Assign, let.code.Line, model.Ident(let.code.Line, name.Text), definition))
	}
}
