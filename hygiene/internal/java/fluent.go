package java

import (
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// chain is a fluent assertion, as far as it has been read.
type chain struct {
	// code holds a statement for each link that checks something.
	code    *model.Node
	line    int
	stage   stage
	subject *model.Node
	// operand is what an earlier link gave: a tolerance, an error type or a verification mode.
	operand *model.Node
	// collector names the soft assertions that the chain belongs to.
	collector string
	assumed   bool
}

// stage is what a chain's next link means.
type stage int

const (
	checking      stage = iota
	awaitsSubject       // assertWithMessage(...), before that(x)
	awaitsCode          // assertThatExceptionOfType(T), before isThrownBy(code)
	awaitsNoThrow       // assertThatNoException(), likewise
	awaitsOutcome       // assertThatCode(code), before anything says that it throws
	awaitsType          // assertThatThrownBy(code), which isInstanceOf can narrow
	awaitsShould        // then(x), which is both AssertJ's and Mockito's
	awaitsCall          // verify(mock)
)

func (r *reader) begin(line int, fluent *chain) *chain {
	fluent.code, fluent.line = model.New(model.Block, line), line
	r.chains[fluent.code] = fluent
	return fluent
}

// opening starts a chain, which checks nothing until it has a further link.
func (r *reader) opening(c call) *model.Node {
	fluent := &chain{subject: c.argument(0), collector: c.owner.Dotted()}
	switch count := len(c.arguments); {
	case count == 1 && strs.OneOf(c.method, "assertThat", "assertThatObject", "assertThatList", "assumeThat"):
		fluent.assumed = c.method == "assumeThat"
	case count == 1 && c.method == "then" && (c.owner == nil || strs.HasPrefix(c.owner.Word(), "BDD")):
		fluent.stage = awaitsShould
	case c.method == "assertWithMessage":
		fluent.stage = awaitsSubject
	case count > 0 && c.method == "assertThatThrownBy":
		r.begin(c.line, fluent).expectFailure(r, c.argument(0), nil)
		return fluent.code
	case count == 1 && c.method == "assertThatCode":
		fluent.stage = awaitsOutcome
	case c.method == "assertThatNoException":
		fluent.stage = awaitsNoThrow
	case c.method == "assertThatExceptionOfType":
		fluent.stage, fluent.operand = awaitsCode, c.last()
	case count == 0 && strs.HasPrefix(c.method, "assertThat") && strs.HasSuffix(c.method, "Exception"):
		fluent.stage, fluent.operand = awaitsCode, model.Ident(c.line, strings.TrimPrefix(c.method, "assertThat"))
	case (count == 1 || count == 2) && c.method == "verify" && r.isMockito(c.owner):
		fluent.stage, fluent.operand = awaitsCall, c.argument(1)
	default:
		return nil
	}
	r.begin(c.line, fluent)
	// In assertThat(assertThrows(...)), the inner assertion is made once.
	if subject := fluent.subject; isRaises(subject) {
		fluent.code.Kids, fluent.subject = subject.Kids, thrown(c.line)
	}
	return fluent.code
}

func (f *chain) expectFailure(r *reader, code, errorType *model.Node) {
	f.code.Kids = append(f.code.Kids, r.raises(f.line, code, errorType).Kids...)
	f.subject, f.stage = thrown(f.line), awaitsType
}

// requireOrder reads Truth's inOrder(), which makes an equality of the link before it.
func (f *chain) requireOrder() {
	if claim := f.code.Kid(len(f.code.Kids) - 1).Kid(0); claim.Operator() == model.SameElements {
		claim.Text = string(model.Equal)
	}
}

func (r *reader) extend(f *chain, c call) *model.Node {
	switch {
	case f.stage == awaitsCall:
		f.code.Kids, f.stage = verification(f, c), checking
	case f.stage == awaitsShould && c.method == "should":
		f.stage, f.operand = awaitsCall, c.last()
	case strs.OneOf(c.method, "as", "describedAs", "withFailMessage", "overridingErrorMessage",
		"withRepresentation", "usingRecursiveComparison", "asList"):
	case c.method == "inOrder":
		f.requireOrder()
	case f.stage == awaitsSubject:
		f.subject, f.stage = c.last(), checking
	case f.stage == awaitsCode:
		f.expectFailure(r, c.last(), f.operand)
	case f.stage == awaitsNoThrow:
		f.code.Kids, f.stage = append(f.code.Kids, completes(f.line, c.last())), checking
	case f.stage == awaitsOutcome && c.method == "doesNotThrowAnyException":
		f.code.Kids, f.stage = append(f.code.Kids, completes(f.line, f.subject)), checking
	case f.stage == awaitsOutcome:
		f.expectFailure(r, f.subject, nil)
		return r.extend(f, c)
	case f.stage == awaitsType && matchers.AssertJ.Means(c.method) == matchers.Type && isRaises(f.code):
		f.code.Kid(len(f.code.Kids) - 1).Kid(0).Kids[1], f.stage = c.last(), checking
	default:
		r.link(f, c)
	}
	return f.code
}

// link reads a check, or a step to another subject.
func (r *reader) link(f *chain, c call) {
	f.subject = shareable(f.subject)
	switch {
	case c.method == "isWithin":
		f.operand = c.last()
	case c.method == "of":
		c.method, c.arguments = "isCloseTo", []*model.Node{c.last(), f.operand}
		r.state(f, r.claimOf(f.subject, c))
	case c.method == "size":
		f.subject = model.Length(c.line, f.subject)
	case strs.OneOf(c.method, "hasMessageThat", "message"):
		f.subject = messageOf(c.line, f.subject)
	case c.method == "extracting" && len(c.arguments) == 1 && supplied(c.last()).Is(model.Invocation):
		f.subject = model.Invoke(c.line, model.Field(c.line, f.subject, supplied(c.last()).Word()))
	case strs.HasPrefix(c.method, "extracting", "flat", "filteredOn", "using", "ignoring", "comparing", "asString") ||
		strs.OneOf(c.method, "first", "last", "element", "get", "map", "cause", "rootCause", "hasCauseThat"):
		f.subject = model.Invoke(c.line, model.Field(c.line, f.subject, c.method), c.arguments...)
	case strs.OneOf(c.method, "satisfies", "allSatisfy", "hasValueSatisfying") && c.last().Is(model.Closure):
		f.code.Kids = append(f.code.Kids, c.arguments...)
	default:
		r.state(f, r.claimOf(f.subject, c))
	}
}

func (r *reader) state(f *chain, claim *model.Node) {
	statement := skipUnless(f.line, claim)
	if !f.assumed {
		statement = r.collect(f.collector, model.New(model.Assert, f.line, claim))
	}
	f.code.Kids = append(f.code.Kids, statement)
}
