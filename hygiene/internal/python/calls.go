package python

import (
	"cmp"
	"slices"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

func (r *reader) call(l *parsed.Lowering, node *syntax.Node) *model.Node {
	call := model.Invoke(node.Line, l.Lower(node.Child("function")))
	if arguments := node.Child("arguments"); arguments.Is("argument_list") {
		call.Kids = append(call.Kids, l.Parts(arguments)...)
	} else {
		call.Kids = append(call.Kids, l.Lower(arguments))
	}
	function := r.qualified(call.Kid(0))
	for _, translate := range []func(string, *model.Node) *model.Node{r.verdict, predicate, r.mockCheck, r.libraryCheck} {
		if code := translate(function, call); code != nil {
			return code
		}
	}
	return call
}

// verdict translates the calls that end a test.
func (r *reader) verdict(function string, call *model.Node) *model.Node {
	skip := model.New(model.SkipTest, call.Line)
	switch function {
	case "pytest.skip", "pytest.xfail", "pytest.exit", "os._exit":
		return skip
	case "pytest.fail", "self.fail":
		return model.New(model.Fail, call.Line)
	case "pytest.importorskip":
		missing := invoke(model.Ident(call.Line, "missing"), argument(call, 0, "modname"), argument(call, 1, "minversion"))
		return model.New(model.If, call.Line, missing, skip, nil)
	}
	switch call.Word() {
	case "skipTest":
		return skip
	case "add_marker", "applymarker":
		if mark := argument(call, 0, "marker"); mark.Is(model.String) && (mark.Text == "skip" || mark.Text == "xfail") {
			return skip
		}
		return r.skipCode(argument(call, 0, "marker"))
	}
	return nil
}

// predicate translates the functions and methods that mean one of the model's operators.
func predicate(function string, call *model.Node) *model.Node {
	line, library := call.Line, matchers.PythonLibrary
	first, second := argument(call, 0, "expected"), argument(call, 1)
	switch meaning := library.Means(function); {
	case function == "mock.call":
		return model.New(model.List, line, call.Kids[1:]...)
	case matchers.PytestArgument.Means(function) != matchers.Unknown:
		return matchers.PytestArgument.Argument(line, function, first, tolerance(call, 1))
	case meaning == matchers.RaisesType:
		return nil
	case meaning != matchers.Unknown:
		return library.Claim(line, function, first, second, tolerance(call, 2))
	case call.Kid(0).Is(model.Member):
		return library.Claim(line, "."+call.Word(), append([]*model.Node{call.Kid(0).Kid(0)}, call.Kids[1:]...)...)
	}
	return nil
}

// mockCheck translates a mock's verification.
func (r *reader) mockCheck(_ string, call *model.Node) *model.Node {
	if !call.Kid(0).Is(model.Member) || !strings.HasPrefix(call.Word(), "assert_") {
		return nil
	}
	word := strings.NewReplacer("awaited", "called", "await", "call").Replace(call.Word())
	arguments := call.Kids[1:]
	if calls := named(call, "calls"); calls != nil && word == "assert_has_calls" {
		arguments = []*model.Node{calls}
	}
	claim := matchers.PythonMock.ClaimAbout(call.Kid(0).Kid(0), call.Line, word, arguments...)
	if claim.Operator() == model.And {
		return r.again(model.Flatten(call.Line, assertion(call.Line, claim.Kid(0)), assertion(call.Line, claim.Kid(1))))
	}
	return assertion(call.Line, claim)
}

// attribute lowers a member. A mock's record of its calls gets the form that claims about mocks have.
func attribute(l *parsed.Lowering, node *syntax.Node) *model.Node {
	code := parsed.Member("object", "attribute")(l, node)
	return cmp.Or(matchers.PythonMock.Claim(node.Line, "."+code.Text, code.Kid(0)), code)
}

var checkLibraries = []string{"numpy", "pandas", "nose", "torch", "unittest"}

// checkName returns the name, in camel case, of an assertion of a known library, and "" for any other call.
func checkName(function string, call *model.Node) string {
	word := call.Word()
	if function != "" {
		word = strs.AfterLast(function, '.')
	}
	library, _, _ := strings.Cut(function, ".")
	isMethod := call.Kid(0).Is(model.Member) && !strings.Contains(word, "_")
	if !strings.HasPrefix(word, "assert") || !isMethod && !slices.Contains(checkLibraries, library) {
		return ""
	}
	parts := strings.FieldsFunc(word, func(letter rune) bool { return letter == '_' })
	for i, part := range parts[1:] {
		parts[i+1] = strings.ToUpper(part[:1]) + part[1:]
	}
	return strings.Join(parts, "")
}

func (r *reader) libraryCheck(function string, call *model.Node) *model.Node {
	if offset := errorArguments(function, call); offset > 0 {
		return r.raisesCall(call, offset)
	}
	name := checkName(function, call)
	word := strings.Replace(name, "Not", "", 1)
	first := argument(call, 0, "first", "expr", "obj", "member", "text", "actual", "left", "a")
	second := argument(call, 1, "second", "cls", "container", "expected_regex", "desired", "expected", "right", "b")
	detail := tolerance(call, 2)
	if matchers.Unittest.Means(word) == matchers.NearToPlaces {
		detail = r.places(call)
	}
	if delta := named(call, "delta"); delta != nil && matchers.Unittest.Means(word) == matchers.NearToPlaces {
		word, detail = "assertClose", delta
	}
	if exact, _ := named(call, "check_exact").Truth(); exact {
		detail = model.Float(call.Line, 0)
	}
	claim := matchers.Unittest.Claim(call.Line, word, first, second, detail)
	if strings.Contains(name, "Not") {
		claim = claim.Negated()
	}
	return assertion(call.Line, claim)
}
