package golang

import (
	"go/ast"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"flow/hygiene/internal/model"
)

func (f *sourceFile) declareTests() {
	for _, declaration := range f.syntax.Decls {
		function, ok := declaration.(*ast.FuncDecl)
		// Benchmarks give no verdict, and go test does not run them unasked.
		if !ok || function.Body == nil || hasTestPrefix(function.Name.Name, "Benchmark") {
			continue
		}
		test := &model.Test{
			Kind:     f.kindOf(function),
			Name:     function.Name.Name,
			Group:    receiverType(function),
			Indirect: function.Recv != nil,
			File:     f.file,
			Position: f.position(function),
			Body:     f.body(function.Body),
			Scope:    f.scopeOf(function),
		}
		if test.Kind == model.Helper {
			f.helpers[function], test.Parameters = test, f.parameters(function.Type)
		}
		f.file.Tests, f.declarations = append(f.file.Tests, test), append(f.declarations, function)
	}
}

func (f *sourceFile) readTests() {
	for i, test := range f.file.Tests {
		if test.Kind == model.Runner {
			continue
		}
		function := f.declarations[i]
		f.readCode(test, function, f.readCases(test, function))
		if test.Kind == model.Function && test.Group != "" {
			f.callSuiteSetup(test)
		}
	}
}

func (f *sourceFile) readRunners() {
	for i, test := range f.file.Tests {
		if test.Kind == model.Runner {
			test.Skips = f.runnerSkips(f.declarations[i], 0)
		}
	}
}

// kindOf follows the rules by which go test finds tests.
func (f *sourceFile) kindOf(function *ast.FuncDecl) model.Kind {
	name, signature := function.Name.Name, function.Type
	switch {
	case !strings.HasSuffix(f.file.Path, "_test.go") || signature.Results.NumFields() > 0 || signature.TypeParams != nil:
		return model.Helper
	case function.Recv != nil:
		// The method of a suite: testify's take nothing, gocheck's a *C.
		if strings.HasPrefix(name, "Test") && (signature.Params.NumFields() == 0 || takesOnly(signature, "T") || takesOnly(signature, "C")) {
			return model.Function
		}
		return model.Helper
	case name == "TestMain" && takesOnly(signature, "M"):
		return model.Runner
	case hasTestPrefix(name, "Test") && takesOnly(signature, "T"),
		hasTestPrefix(name, "Fuzz") && takesOnly(signature, "F"),
		hasTestPrefix(name, "Example") && signature.Params.NumFields() == 0 && f.hasOutputComment(function.Body):
		return model.Function
	default:
		return model.Helper
	}
}

func hasTestPrefix(name, prefix string) bool {
	rest, found := strings.CutPrefix(name, prefix)
	next, _ := utf8.DecodeRuneInString(rest)
	return found && !unicode.IsLower(next)
}

func takesOnly(signature *ast.FuncType, pointee string) bool {
	if signature.Params.NumFields() != 1 {
		return false
	}
	pointer, ok := signature.Params.List[0].Type.(*ast.StarExpr)
	return ok && lastName(pointer.X) == pointee
}

// hasOutputComment reports whether an example runs: its last comment must
// state the output.
func (f *sourceFile) hasOutputComment(body *ast.BlockStmt) bool {
	comments := f.syntax.Comments
	last := sort.Search(len(comments), func(i int) bool { return comments[i].Pos() >= body.End() }) - 1
	if last < 0 || comments[last].Pos() < body.Pos() {
		return false
	}
	comment := strings.ToLower(strings.TrimSpace(comments[last].Text()))
	return strings.HasPrefix(comment, "output:") || strings.HasPrefix(comment, "unordered output:")
}

// callSuiteSetup records the calls that a suite's runner makes before a method.
func (f *sourceFile) callSuiteSetup(test *model.Test) {
	for _, name := range []string{"SetupSuite", "SetupTest", "SetupSubTest", "BeforeTest", "SetUpSuite", "SetUpTest"} {
		if helper := f.helpers[f.methodOf[methodKey{test.Group, name}]]; helper != nil {
			test.Marks = append(test.Marks, model.Mark{Line: test.Position.Line, Helper: helper})
		}
	}
}

func receiverType(function *ast.FuncDecl) string {
	if function.Recv.NumFields() == 0 {
		return ""
	}
	return lastName(function.Recv.List[0].Type)
}

// lastName returns the x of x, p.x, *x and x[T], or else "".
func lastName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.StarExpr:
		return lastName(expr.X)
	case *ast.ParenExpr:
		return lastName(expr.X)
	case *ast.IndexExpr:
		return lastName(expr.X)
	case *ast.IndexListExpr:
		return lastName(expr.X)
	default:
		return ""
	}
}

// splitCall returns the x and the name of x.name(). For name(), x is nil.
func splitCall(call *ast.CallExpr) (receiver ast.Expr, name string) {
	if selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		return selector.X, selector.Sel.Name
	}
	return nil, lastName(call.Fun)
}

// contains reports whether root has a node of type N that satisfies accept.
func contains[N ast.Node](root ast.Node, accept func(N) bool) bool {
	for node := range ast.Preorder(root) {
		if typed, ok := node.(N); ok && accept(typed) {
			return true
		}
	}
	return false
}
