package java

import (
	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

func (r *reader) assertion(c call) *model.Node {
	count, meaning := len(c.arguments), matchers.JUnit.Means(c.method)
	switch {
	case strs.OneOf(c.method, "fail", "failBecauseExceptionWasNotThrown") && (c.owner == nil || strs.HasSuffix(c.owner.Word(), "Assert", "Assertions", "TestCase")):
		return model.New(model.Fail, c.line)
	case meaning == matchers.RaisesType && count > 0:
		if count == 3 && r.isText(c.argument(0)) {
			c.arguments = c.arguments[1:]
		}
		if count == 1 {
			return r.raises(c.line, c.last(), nil)
		}
		return r.raises(c.line, c.argument(1), c.argument(0))
	case c.method == "assertDoesNotThrow" && count > 0:
		return completes(c.line, c.argument(0))
	case meaning != matchers.Unknown:
		return r.collect(c.owner.Dotted(), r.comparison(c, meaning))
	case strs.OneOf(c.method, "assertAll", "assertSoftly") && count > 0:
		return r.group(c)
	case strs.OneOf(c.method, "assertTimeout", "assertTimeoutPreemptively") && count > 1:
		return model.Flatten(c.line, c.argument(1), model.Claim(model.Less, c.line, model.Ident(c.line, "$elapsed"), c.argument(0)))
	case strs.OneOf(c.method, "assertThat", "checkThat") && count > 1:
		return model.New(model.Assert, c.line, r.matched(c))
	case strs.OneOf(c.method, "verifyNoInteractions", "verifyZeroInteractions", "verifyNoMoreInteractions"):
		return model.Flatten(c.line, mapped(c.arguments, func(mock *model.Node) *model.Node {
			return model.New(model.Assert, c.line, model.Satisfy(c.line, mock, c.method))
		})...)
	}
	return r.expectation(c)
}

// expectation reads JUnit 4's ExpectedException rule.
func (r *reader) expectation(c call) *model.Node {
	if rule := r.lookUp(c.owner.Dotted()); rule == nil || rule.typeName != "ExpectedException" {
		return nil
	}
	switch c.method {
	case "expect":
		r.scope.expected = c.last()
		return model.Flatten(c.line)
	case "expectMessage":
		return model.Claim(model.Contains, c.line, messageOf(c.line, thrown(c.line)), c.last())
	}
	return nil
}

func (r *reader) group(c call) *model.Node {
	if r.isText(c.argument(0)) && !c.argument(0).Is(model.Closure) {
		c.arguments = c.arguments[1:]
	}
	return model.Flatten(c.line, mapped(elements(c.arguments), func(part *model.Node) *model.Node {
		if part.Is(model.Closure) && !part.Has(model.Return) {
			return part.Kid(0)
		}
		return part
	})...)
}

// comparison reads an assertion of JUnit or TestNG, which differ in where the failure message and the subject go.
func (r *reader) comparison(c call, meaning matchers.Meaning) *model.Node {
	flavour, operands := r.frameworkFor(c.callee()), c.arguments
	isUnary := meaning == matchers.True || meaning == matchers.False || meaning == matchers.Nil
	count := len(operands)
	switch {
	case count == 0:
		return nil
	case flavour == vintage && (isUnary && count > 1 || count > 3 || count == 3 && r.isText(operands[0])):
		operands = operands[1:]
	case flavour != vintage && count > 2 && r.isText(operands[2]):
		operands = operands[:2]
	}
	var claim *model.Node
	if flavour == testNG && meaning != matchers.Type {
		claim = matchers.JUnit.ClaimAbout(operands[0], c.line, c.method, operands[1:]...)
	} else {
		claim = matchers.JUnit.Claim(c.line, c.method, operands...)
	}
	if claim == nil {
		return nil
	}
	return model.New(model.Assert, c.line, claim)
}

func (r *reader) assumption(c call) *model.Node {
	switch count := len(c.arguments); {
	case c.method == "abort" && (c.owner == nil || c.owner.Word() == "Assumptions"):
		return model.New(model.SkipTest, c.line)
	case c.method == "assumingThat":
		return model.New(model.If, c.line, supplied(c.argument(0)), c.argument(1), nil)
	case c.method == "assumeThat" && count > 1:
		return skipUnless(c.line, r.matched(c))
	case strs.OneOf(c.method, "assumeNotNull", "assumeNoException") && count > 0:
		isNull := model.Apply(model.Equal, c.line, c.last(), model.Nil(c.line))
		if c.method == "assumeNotNull" {
			return skipUnless(c.line, isNull.Negated())
		}
		return skipUnless(c.line, isNull)
	case strs.OneOf(c.method, "assumeTrue", "assumeFalse") && count > 0:
		condition := supplied(c.argument(0))
		if r.frameworkFor(c.callee()) == vintage {
			condition = c.last()
		}
		if c.method == "assumeFalse" {
			condition = condition.Negated()
		}
		return skipUnless(c.line, condition)
	}
	return nil
}

// supplied returns the value of "() -> value", and other code as it is.
func supplied(code *model.Node) *model.Node {
	if body := code.Kid(0); code.Is(model.Closure) && body.Is(model.Block) && len(body.Kids) == 1 {
		return body.Kid(0)
	}
	return code
}
