package matchers

import (
	"testing"

	"flow/hygiene/internal/model"
)

func TestEachMeaningHasOneRow(t *testing.T) {
	seen := map[Meaning]bool{Unknown: true}
	for _, row := range table() {
		if seen[row.meaning] {
			t.Errorf("a second row is called %q", row.meaning)
		}
		seen[row.meaning] = true
	}
}

func TestNoWordIsAmbiguous(t *testing.T) {
	for word, spellings := range readTable() {
		for i := 1; i < len(spellings); i++ {
			if spellings[i].operands == spellings[i-1].operands {
				t.Errorf("%v has two meanings with %d operands", word, spellings[i].operands)
			}
		}
	}
}

func TestEveryWordLowersWithItsOperands(t *testing.T) {
	operands := []*model.Node{model.Ident(1, "a"), model.Ident(1, "b"), model.Ident(1, "c")}
	for word, spellings := range readTable() {
		var fits bool
		for count := range len(operands) + 1 {
			claim := word.framework.Claim(1, word.text, operands[:count]...)
			fits = fits || claim != nil
			if claim != nil && count == 0 {
				t.Errorf("%v makes a claim about nothing: %v", word, claim)
			}
		}
		if !fits && !isView(spellings) {
			t.Errorf("%v is lowered with no number of operands", word)
		}
	}
}

func TestMarks(t *testing.T) {
	a, b, note := model.Ident(1, "a"), model.Ident(1, "b"), model.Leaf(model.String, 1, "note")
	apply := func(operator model.Operator, operands ...*model.Node) *model.Node {
		return model.Apply(operator, 1, operands...)
	}
	for name, c := range map[string]struct{ got, want *model.Node }{
		"subject first":      {Expect.Claim(1, "toBe", a, b), apply(model.Equal, a, b)},
		"expected first":     {Testify.Claim(1, "Equal", b, a, note), apply(model.Equal, a, b)},
		"subject known":      {JUnit.ClaimAbout(a, 1, "assertEquals", b), apply(model.Equal, a, b)},
		"negated":            {JUnit.Claim(1, "assertNotEquals", b, a), apply(model.NotEqual, a, b)},
		"one by one":         {RSpec.Claim(1, "contain_exactly", a, b), apply(model.SameElements, a, model.New(model.List, 1, b))},
		"implied":            {Testify.Claim(1, "Positive", a, note), apply(model.Greater, a, model.Float(1, 0))},
		"default tolerance":  {Expect.Claim(1, "toBeCloseTo", a, b), apply(model.Near, a, b, model.Float(1, 0.005))},
		"given tolerance":    {Minitest.Claim(1, "in_delta", b, a, note), apply(model.Near, a, b, note)},
		"chosen by operands": {JUnit.Claim(1, "assertEquals", b, a, note), apply(model.Near, a, b, note)},
		"too few operands":   {Testify.Claim(1, "Equal", a), nil},
		"another method":     {JSLibrary.Claim(1, ".includes", a, b, note), nil},
		"another framework":  {Testify.Claim(1, "toBe", a, b), nil},
	} {
		if !c.got.Equal(c.want) {
			t.Errorf("%s: got %v, want %v", name, c.got, c.want)
		}
	}
}

func TestAViewIsAFunctionOrAMethod(t *testing.T) {
	value := model.Ident(1, "value")
	views := []*model.Node{
		model.Invoke(1, model.Ident(1, "sorted"), value),
		model.Invoke(1, model.Field(1, model.Ident(1, "Collections"), "sort"), value),
		model.Invoke(1, model.Field(1, value, "sort"), model.Ident(1, "byName")),
	}
	others := []*model.Node{
		model.Invoke(1, model.Field(1, value, "set"), value),
		model.Invoke(1, model.Ident(1, "sort"), value),
		model.Field(1, value, "sort"),
	}
	for _, code := range views {
		if meaning, of := View(code); meaning != Sorted || of != value {
			t.Errorf("%v: got %q of %v", code, meaning, of)
		}
	}
	for _, code := range others {
		if meaning, _ := View(code); meaning != Unknown {
			t.Errorf("%v: got %q", code, meaning)
		}
	}
}
