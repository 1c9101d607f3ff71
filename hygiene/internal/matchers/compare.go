package matchers

import (
	"cmp"
	"strings"

	"flow/hygiene/internal/model"
)

// Compare returns a comparison with what is tested first. An idiom that says what a
// matcher says, such as abs(a - b) < t, gets that matcher's form.
func Compare(operator model.Operator, line int, left, right *model.Node) *model.Node {
	if operator == model.NotEqual {
		return Compare(model.Equal, line, left, right).Negated()
	}
	if operator.Mirrored() != "" && expectedness(left) > expectedness(right) {
		operator, left, right = operator.Mirrored(), right, left
	}
	if operator == model.Equal {
		return equality(line, left, right)
	}
	bound, isNumber := right.Value()
	isLength := isNumber && left.Is(model.Invocation) && left.Kid(0).Dotted() == "len"
	isUpper := operator == model.Less || operator == model.LessOrEqual
	switch difference := distance(left); {
	case isUpper && difference != nil:
		return near(use{line: line, subject: difference.Kid(0), expected: difference.Kid(1), detail: right})
	case isLength && operator == model.GreaterOrEqual && bound == 1:
		return model.Apply(model.Greater, line, left, model.Float(line, 0))
	case isLength && (operator == model.LessOrEqual && bound == 0 || operator == model.Less && bound == 1):
		return model.Apply(model.Equal, line, left, model.Float(line, 0))
	}
	return model.Apply(operator, line, left, right)
}

func equality(line int, subject, expected *model.Node) *model.Node {
	isTypeCall := subject.Is(model.Invocation) && subject.Kid(0).Dotted() == "type" && len(subject.Kids) == 2
	switch {
	case IsOpen(expected) && expected.Operator() == model.Near:
		return near(use{line: line, subject: subject, expected: expected.Kid(1), detail: expected.Kid(2)})
	case IsOpen(expected):
		return model.Apply(expected.Operator(), line, append([]*model.Node{subject}, expected.Kids[1:]...)...)
	case subject.Operator() == "typeof" && expected.Is(model.String):
		return model.Apply(model.IsA, line, subject.Kid(0), expected)
	case isTypeCall && !expected.IsLiteral(): // linters rewrite this to isinstance
		return model.Apply(model.IsA, line, subject.Kid(1), expected)
	}
	return model.Apply(model.Equal, line, subject, expected)
}

// Argument lowers a matcher that stands for an expected value, such as expect.any(Number), as a
// claim about Anything. Compare puts the subject in. It returns nil for an unknown word.
func (f Framework) Argument(line int, text string, arguments ...*model.Node) *model.Node {
	return f.ClaimAbout(model.New(model.Anything, line), line, text, arguments...)
}

// IsOpen reports whether code is a claim that Argument made.
func IsOpen(code *model.Node) bool { return code.Is(model.Operation) && code.Kid(0).Is(model.Anything) }

// distance returns the subtraction in abs(a - b) or (a - b).abs(), and nil for any other code.
func distance(code *model.Node) *model.Node {
	if !code.Is(model.Invocation) || !strings.EqualFold(code.Word(), "abs") {
		return nil
	}
	inner := cmp.Or(code.Kid(1), code.Kid(0).Kid(0))
	if inner.Operator() != "-" || len(inner.Kids) != 2 {
		return nil
	}
	return inner
}

// expectedness ranks how much a side of a comparison looks like the expected value.
func expectedness(side *model.Node) int {
	if _, value := View(side); value != nil {
		return expectedness(value)
	}
	word := strings.ToLower(side.Word())
	switch {
	case side.Is(model.Anything) || IsOpen(side):
		return 4
	case side.IsLiteral():
		return 3
	case side.Is(model.List) || strings.HasPrefix(word, "want") || strings.HasPrefix(word, "exp"):
		return 2
	case side.Has(model.Invocation):
		return 0
	}
	return 1
}

// Condition returns a claim without the comparison with true or false that may be around it.
func Condition(claim *model.Node) *model.Node {
	operator, expected := claim.Operator(), claim.Kid(1)
	isBoolean := expected.Is(model.Constant) && (expected.Text == model.True || expected.Text == model.False)
	switch {
	case !isBoolean || operator != model.Equal && operator != model.NotEqual:
		return claim
	case (expected.Text == model.True) == (operator == model.Equal):
		return claim.Kid(0)
	}
	return claim.Kid(0).Negated()
}
