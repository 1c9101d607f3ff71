package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"

	"flow/hygiene/internal/model"
)

// handleToken stands for a test's handle, whatever it is called.
const handleToken = "t"

// body is the normal form of code, for matching.
func (p *pkg) body(nodes ...ast.Node) model.Body {
	var tokens, words, fillers []string
	for _, root := range nodes {
		for node := range ast.Preorder(root) {
			spelling := spell(node)
			switch node := node.(type) {
			case *ast.Ident:
				switch {
				case p.isHandle(node):
					spelling = handleToken
				case isFiller(spelling):
					fillers = append(fillers, spelling)
				default:
					words = append(words, spelling)
				}
			case *ast.BasicLit:
				words = append(words, spelling)
			}
			if spelling != "" {
				tokens = append(tokens, spelling)
			}
		}
	}
	if len(words) == 0 {
		words = fillers
	}
	return model.NewBody(tokens, words)
}

// isFiller picks out names that unrelated tests have in common.
func isFiller(name string) bool {
	return slices.Contains([]string{"_", "true", "false", "nil", "err", "got", "want", "testing", "T", "Error", "Errorf", "Fatal", "Fatalf"}, name)
}

// spell returns the token for a node in prefix notation, or "" if it has none.
// No token holds a space.
func spell(node ast.Node) string {
	switch node := node.(type) {
	case *ast.Ident:
		return node.Name
	case *ast.BasicLit:
		if value, err := strconv.Unquote(node.Value); err == nil && node.Kind == token.STRING {
			return strings.ReplaceAll(strconv.Quote(value), " ", `\x20`)
		}
		return strings.ReplaceAll(node.Value, " ", `\x20`)
	case *ast.BinaryExpr:
		return node.Op.String()
	case *ast.UnaryExpr:
		return node.Op.String()
	case *ast.AssignStmt:
		return node.Tok.String()
	case *ast.BranchStmt:
		return node.Tok.String()
	case *ast.CallExpr:
		return "call" + strconv.Itoa(len(node.Args))
	case *ast.SelectorExpr:
		return "."
	case *ast.IndexExpr:
		return "[]"
	case *ast.IfStmt:
		return "if"
	case *ast.ForStmt, *ast.RangeStmt:
		return "for"
	case *ast.ReturnStmt:
		return "return"
	default:
		return ""
	}
}

// function returns the function of this package that expr names, or nil.
func (p *pkg) function(expr ast.Expr) *ast.FuncDecl {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.Ident:
		if p.names.lookup(expr) == nil {
			return p.functions[expr.Name]
		}
	case *ast.IndexExpr:
		return p.function(expr.X)
	case *ast.IndexListExpr:
		return p.function(expr.X)
	}
	return nil
}
