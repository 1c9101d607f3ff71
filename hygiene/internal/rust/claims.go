package rust

import (
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// What a Result can be, as the type of an IsA.
const (
	succeeded = "is_ok"
	failed    = "is_err"
)

// unit is the Constant (), which a test only ever expects inside Ok.
const unit = "unit"

func outcome(value *model.Node, which string) *model.Node {
	return model.Apply(model.IsA, value.Line, value, model.Ident(value.Line, which))
}

func isSome(value *model.Node) *model.Node {
	return model.Apply(model.NotEqual, value.Line, value, model.Nil(value.Line))
}

func negate(claim *model.Node) *model.Node {
	switch {
	case claim.Operator() != model.IsA:
		return claim.Negated()
	case claim.Kid(1).Word() == succeeded:
		return outcome(claim.Kid(0), failed)
	}
	return outcome(claim.Kid(0), succeeded)
}

// ordered puts what is tested first where only Rust's conventions tell: a constant,
// a variant or a macro's $expected is the expected value.
func ordered(a, b *model.Node) (tested, expected *model.Node) {
	isExpected := func(value *model.Node) bool {
		name := strings.ToLower(strings.TrimPrefix(value.Word(), metaPrefix))
		isNamedSo := isCapital(value.Word()) || strs.HasPrefix(name, "expect", "want")
		return value.IsLiteral() || value.Is(model.List) || isNamedSo && !value.Is(model.Invocation)
	}
	if isExpected(a) && !isExpected(b) {
		return b, a
	}
	return a, b
}

// compare lowers a binary operator.
func compare(operator model.Operator, a, b *model.Node, line int) *model.Node {
	if operator == model.Equal || operator == model.NotEqual {
		a, b = ordered(a, b)
	}
	return settle(matchers.Compare(operator, line, a, b))
}

// settle gives one form to the ways of saying which outcome a Result has.
func settle(claim *model.Node) *model.Node {
	if claim.Kid(0).Is(model.Operation) {
		claim = matchers.Condition(claim)
	}
	expectsUnit := claim.Kid(1).Is(model.Constant) && claim.Kid(1).Text == unit && !claim.Kid(0).IsLiteral()
	switch operator := claim.Operator(); {
	case operator == model.Negate:
		return negate(claim.Kid(0))
	case operator == model.Equal && expectsUnit:
		return outcome(claim.Kid(0), succeeded)
	case operator == model.NotEqual && expectsUnit:
		return outcome(claim.Kid(0), failed)
	}
	return claim
}

// conversions give the same value in another type, or the value inside an Option or Result.
const conversions = "unwrap unwrap_err clone cloned copied to_owned to_string to_vec into as_str as_ref as_slice as_deref as_bytes iter into_iter iter_mut"

// method lowers a call of a method that has a neutral form, and returns nil for any other.
func method(name string, receiver *model.Node, arguments []*model.Node, line int) *model.Node {
	if receiver == nil || len(arguments) > 1 {
		return nil
	}
	if len(arguments) == 0 {
		switch {
		case name == succeeded || name == failed:
			return outcome(receiver, name)
		case strs.Listed(conversions, name):
			return receiver
		}
		return matchers.RustLibrary.Claim(line, "."+name, receiver)
	}
	switch argument := arguments[0]; {
	case name == "expect" || name == "expect_err":
		return receiver
	case name == "for_each" && argument.Is(model.Closure) && !argument.Has(model.Return):
		return model.New(model.Loop, line, nil, receiver, argument.Kid(0))
	}
	return settle(matchers.RustLibrary.Claim(line, "."+name, receiver, arguments[0]))
}
