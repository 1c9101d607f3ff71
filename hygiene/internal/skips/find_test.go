package skips

import (
	"fmt"
	"slices"
	"testing"

	"flow/hygiene/internal/model"
)

func name(text string) *model.Node { return model.Ident(1, text) }

func block(statements ...*model.Node) *model.Node { return model.New(model.Block, 1, statements...) }

func choice(condition, then *model.Node) *model.Node {
	return model.New(model.If, 1, condition, then, nil)
}

func skipIf(condition *model.Node) *model.Node {
	return choice(condition, model.New(model.SkipTest, 1))
}

func call(helper *model.Test, arguments ...*model.Node) *model.Node {
	code := model.Invoke(1, name(helper.Name), arguments...)
	code.Helper = helper
	return code
}

// conditionsOf returns those of the first test's skips.
func conditionsOf(tests ...*model.Test) []string {
	Find([]*model.File{{Tests: tests}})
	var conditions []string
	for _, skip := range tests[0].Skips {
		conditions = append(conditions, skip.When.String())
	}
	return conditions
}

func TestConditions(t *testing.T) {
	a, b, c := name("a"), name("b"), name("c")
	leave, jump, skip := model.New(model.Return, 1), model.New(model.Jump, 1), skipIf(nil)
	loop := func(body ...*model.Node) *model.Node {
		return model.New(model.Loop, 1, nil, name("xs"), block(body...))
	}
	for title, test := range map[string]struct {
		code *model.Node
		want []string
	}{
		"no condition":           {skip, []string{""}},
		"terms are ordered":      {skipIf(model.Both(b, a)), []string{"a && b"}},
		"negation":               {skipIf(model.Both(a, b).Negated()), []string{"! a", "! b"}},
		"and over or":            {skipIf(model.Both(a, model.Either(b, c))), []string{"a && b", "a && c"}},
		"false term":             {skipIf(model.Either(model.Both(a, model.Bool(1, false)), b)), []string{"b"}},
		"parameter":              {skipIf(model.Join(model.Or, 1, []*model.Node{a, name("p")})), []string{"a", "$0"}},
		"never":                  {skipIf(model.Join(model.Or, 1, nil)), nil},
		"always":                 {skipIf(model.Join(model.And, 1, nil)), []string{""}},
		"early return":           {block(choice(a, leave), skip), []string{"! a"}},
		"nested return":          {block(choice(a, choice(b, leave)), skip), []string{"! b", "! a"}},
		"return after a failure": {block(choice(a, block(model.New(model.Fail, 1), leave)), skip), []string{""}},
		"return in a closure":    {block(model.New(model.Closure, 1, choice(a, leave)), skip), []string{""}},
		"return in a loop":       {block(loop(choice(a, leave)), skip), []string{"! a"}},
		"jump in the loop":       {loop(choice(a, jump), skip), []string{"! a"}},
		"jump in another loop":   {block(loop(choice(a, jump)), skip), []string{""}},
	} {
		helper := &model.Test{Kind: model.Helper, Parameters: []string{"p"}, Code: test.code}
		if got := conditionsOf(helper); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", title, got, test.want)
		}
	}
}

func TestHelpersThatCallEachOther(t *testing.T) {
	first, second := &model.Test{Kind: model.Helper, Name: "first"}, &model.Test{Kind: model.Helper, Name: "second"}
	first.Code = call(second)
	second.Code = block(call(first), skipIf(name("a")))
	if got := conditionsOf(first, second); !slices.Equal(got, []string{"a"}) {
		t.Errorf("got %q", got)
	}
}

// Each of these doubles at every level, and would not finish if it were written out.
func TestCodeThatMultipliesStaysSmallAndShowsEdits(t *testing.T) {
	const levels = 60
	for title, build := range map[string]func(seed *model.Node) []*model.Test{
		"helpers": func(seed *model.Node) []*model.Test {
			tests := []*model.Test{{Kind: model.Helper, Parameters: []string{"p"}, Code: skipIf(model.Both(seed, name("p")))}}
			for range levels {
				twice := model.Apply("+", 1, name("p"), name("p"))
				code := block(call(tests[0], twice), call(tests[0], name("p")))
				tests = slices.Insert(tests, 0, &model.Test{Kind: model.Helper, Parameters: []string{"p"}, Code: code})
			}
			return tests
		},
		"alternatives": func(seed *model.Node) []*model.Test {
			condition := name("a")
			for i := range levels {
				condition = model.Both(condition, model.Either(name(fmt.Sprint("b", i)), seed))
			}
			return []*model.Test{{Code: skipIf(condition)}}
		},
	} {
		before, after := conditionsOf(build(name("x"))...), conditionsOf(build(name("y"))...)
		if len(before) > 128 || slices.Equal(before, after) {
			t.Errorf("%s: %d conditions, equal after an edit: %v", title, len(before), slices.Equal(before, after))
		}
	}
}
