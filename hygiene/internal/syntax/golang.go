package syntax

import (
	"go/ast"
	"go/parser"
	"go/token"
	"reflect"
)

// ParseGo returns the tree of Go source, in every build. Types and fields have their names from go/ast.
func ParseGo(source string) (*Tree, error) {
	files := token.NewFileSet()
	parsed, err := parser.ParseFile(files, "", source, parser.ParseComments|parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	c := goCopier{file: files.File(parsed.FileStart), source: source}
	tree := &Tree{Root: c.copy(parsed, "")}
	for _, group := range parsed.Comments {
		for _, comment := range group.List {
			tree.Comments = append(tree.Comments, c.copy(comment, ""))
		}
	}
	return tree, nil
}

type goCopier struct {
	file   *token.File
	source string
}

func (c goCopier) copy(from ast.Node, field string) *Node {
	value := reflect.ValueOf(from).Elem()
	start := c.file.Offset(from.Pos())
	node := &Node{
		Type: value.Type().Name(), Field: field, Named: true,
		Text: c.source[start:max(start, c.file.Offset(from.End()))], Line: c.file.PositionFor(from.Pos(), false).Line,
	}
	for i := range value.NumField() {
		name, held := value.Type().Field(i).Name, value.Field(i)
		if held.Kind() != reflect.Slice {
			c.adopt(node, held, name)
			continue
		}
		for j := range held.Len() {
			c.adopt(node, held.Index(j), name)
		}
	}
	return node
}

// adopt adds a field's value to a node's kids, if it is a node of the code.
func (c goCopier) adopt(parent *Node, value reflect.Value, field string) {
	kid, isNode := reflect.TypeAssert[ast.Node](value)
	if _, isComment := kid.(*ast.CommentGroup); isNode && !isComment && !value.IsNil() {
		parent.Kids = append(parent.Kids, c.copy(kid, field))
	}
}
