//go:build cgo

package syntax

import (
	"context"
	"errors"
	"strings"
	"sync"

	sitter "github.com/smacker/go-tree-sitter"
	"github.com/smacker/go-tree-sitter/java"
	"github.com/smacker/go-tree-sitter/javascript"
	"github.com/smacker/go-tree-sitter/python"
	"github.com/smacker/go-tree-sitter/ruby"
	"github.com/smacker/go-tree-sitter/rust"
	"github.com/smacker/go-tree-sitter/typescript/tsx"
	"github.com/smacker/go-tree-sitter/typescript/typescript"
)

// Available reports whether this build can parse.
const Available = true

const (
	// maxDepth keeps every walk over a tree, and every quadratic one, affordable.
	maxDepth = 400
	// maxCached bounds the nodes that the binding remembers.
	maxCached = 4096
	// timeLimit ends the error recovery that garbage can send a parser into.
	timeLimit = 10_000_000 // microseconds
)

// language is a grammar with its symbols looked up once, to save two calls into C for each node.
type language struct {
	*sitter.Language
	names []string
	named []bool
}

var languages = map[Grammar]func() language{
	Python:     load(python.GetLanguage),
	JavaScript: load(javascript.GetLanguage),
	TypeScript: load(typescript.GetLanguage),
	TSX:        load(tsx.GetLanguage),
	Rust:       load(rust.GetLanguage),
	Java:       load(java.GetLanguage),
	Ruby:       load(ruby.GetLanguage),
}

func load(get func() *sitter.Language) func() language {
	return sync.OnceValue(func() language {
		loaded := language{Language: get()}
		for symbol := range sitter.Symbol(loaded.SymbolCount()) {
			loaded.names = append(loaded.names, loaded.SymbolName(symbol))
			loaded.named = append(loaded.named, loaded.SymbolType(symbol) == sitter.SymbolTypeRegular)
		}
		return loaded
	})
}

// Parse returns the tree of source. With an *Error it also returns the
// parser's best guess, in which nodes of the type ERROR hold what it gave up on.
func Parse(grammar Grammar, source string) (*Tree, error) {
	c := copier{language: languages[grammar](), source: source, line: 1, fields: map[string]string{}}
	parser := sitter.NewParser()
	defer parser.Close()
	parser.SetLanguage(c.Language)
	parser.SetOperationLimit(timeLimit)
	parsed, err := parser.ParseCtx(context.Background(), nil, []byte(source))
	if err != nil {
		return nil, err
	}
	defer parsed.Close()
	c.parsed, c.cursor = parsed, sitter.NewTreeCursor(parsed.RootNode())
	defer c.cursor.Close()

	c.faulty = parsed.RootNode().HasError()
	c.tree.Root = c.copy(0)
	switch {
	case c.tooDeep:
		return nil, errors.New("it is nested too deeply")
	case c.faulty:
		return &c.tree, &Error{Line: max(1, c.faultLine)}
	}
	return &c.tree, nil
}

type copier struct {
	language
	source       string
	parsed       *sitter.Tree
	copied       int
	fields       map[string]string // one copy of each field's name
	cursor       *sitter.TreeCursor
	tree         Tree
	offset, line int // of the last node; nodes come in the order of the source
	faulty       bool
	faultLine    int
	tooDeep      bool
}

func (c *copier) copy(depth int) *Node {
	if c.copied++; c.copied%maxCached == 0 {
		c.emptyCache()
	}
	current := c.cursor.CurrentNode()
	start := min(int(current.StartByte()), len(c.source))
	end := min(max(start, int(current.EndByte())), len(c.source))
	if start >= c.offset {
		c.line += strings.Count(c.source[c.offset:start], "\n")
	} else {
		c.line -= strings.Count(c.source[start:c.offset], "\n")
	}
	c.offset = start

	node := &Node{Type: "ERROR", Named: true, Field: c.field(), Text: c.source[start:end], Line: c.line}
	if symbol := int(current.Symbol()); symbol < len(c.names) {
		node.Type, node.Named = c.names[symbol], c.named[symbol]
	}
	if c.faulty && c.faultLine == 0 && (node.Type == "ERROR" || current.IsMissing()) {
		c.faultLine = node.Line
	}
	if isComment(node) || !c.cursor.GoToFirstChild() {
		return node
	}
	c.tooDeep = c.tooDeep || depth > maxDepth
	for more := !c.tooDeep; more; more = c.cursor.GoToNextSibling() {
		if kid := c.copy(depth + 1); isComment(kid) {
			c.tree.Comments = append(c.tree.Comments, kid)
		} else {
			node.Kids = append(node.Kids, kid)
		}
	}
	c.cursor.GoToParent()
	return node
}

func (c *copier) field() string {
	name := c.cursor.CurrentFieldName()
	if known, isKnown := c.fields[name]; isKnown {
		return known
	}
	c.fields[name] = name
	return name
}

// emptyCache frees the nodes that the binding has handed out. It keeps them all, in as much memory as the copy takes,
// and only a new tree has an empty cache. So the tree takes on the Go half of a new one, and keeps its own C half.
func (c *copier) emptyCache() {
	fresh := c.parsed.Copy()
	fresh.Close()
	fresh.BaseTree = c.parsed.BaseTree
	*c.parsed = *fresh
}

func isComment(node *Node) bool { return node.Is("comment", "line_comment", "block_comment") }
