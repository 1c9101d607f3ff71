package javascript

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// scope holds the values that names are given outside tests.
type scope struct {
	outer  *scope
	values map[string]*model.Node
}

func (s *scope) inner() *scope { return &scope{outer: s, values: map[string]*model.Node{}} }

// find returns a name's value and the scope that has it.
func (s *scope) find(word string) (*model.Node, *scope) {
	for ; s != nil; s = s.outer {
		if value, found := s.values[word]; found {
			return value, s
		}
	}
	return nil, nil
}

// valueOf is the model.Scope. It leaves out a module, so that to require it and to import it are alike.
func (s *scope) valueOf(word string) *model.Node {
	value, _ := s.find(word)
	if value.Word() == "require" || value.Kid(0).Word() == "require" {
		return nil
	}
	return value
}

// resolve follows names to their value, as far as it is in view.
func (s *scope) resolve(code *model.Node) (*model.Node, *scope) {
	const mostAliases = 8
	for range mostAliases {
		if !code.Is(model.Name) {
			break
		}
		value, home := s.find(code.Text)
		if value == nil {
			break
		}
		code, s = value, home
	}
	return code, s
}

// bound returns a copy of code with the plain constants around it written out.
func (c *collector) bound(code *model.Node, s *scope) *model.Node {
	local := map[string]bool{}
	for node := range code.All() {
		c.budget--
		if node.Is(model.Assign) || node.Is(model.Loop) {
			for target := range node.Kid(0).All() {
				local[target.Word()] = true
			}
		}
		for _, parameter := range c.parameters[node] {
			for _, word := range words(parameter) {
				local[word] = true
			}
		}
	}
	return code.Replace(func(use *model.Node) *model.Node {
		value, _ := s.resolve(use)
		if local[use.Text] || c.reassigned[use.Text] || value.Is(model.List) || !value.IsLiteral() {
			return use
		}
		return model.Leaf(value.Form, use.Line, value.Text)
	})
}

// rows returns the entries of a table that is written out in the file.
func (c *collector) rows(table *model.Node, s *scope) []*model.Node {
	if table == nil || !c.enter() {
		return nil
	}
	defer c.leave()
	table, s = s.resolve(table)
	var rows []*model.Node
	switch owner := table.Kid(0).Kid(0); {
	case table.Is(model.List):
		for _, row := range table.Kids {
			c.budget--
			if isSpread := row.Is(model.Other) && len(row.Kids) == 1; isSpread {
				if spread := c.rows(row.Kid(0), s); spread != nil {
					rows = append(rows, spread...)
					continue
				}
			}
			if row != nil {
				rows = append(rows, row)
			}
		}
	case table.Is(model.Member):
		object, home := s.resolve(table.Kid(0))
		return c.rows(field(object, table.Text), home)
	case !table.Is(model.Invocation):
	case owner.Dotted() == "Object" || table.Word() == "Map" || table.Word() == "Set":
		return c.rows(table.Kid(1), s)
	case table.Word() == "concat":
		for _, part := range append([]*model.Node{owner}, table.Kids[1:]...) {
			rows = append(rows, c.rows(part, s)...)
		}
	case slices.Contains([]string{"map", "entries", "values", "sort", "reverse"}, table.Word()):
		return c.rows(owner, s)
	}
	return rows
}

// title spells a test's name, with a blank for each part that is computed.
func title(code *model.Node) string {
	switch {
	case code.Is(model.String) || code.Is(model.Number):
		return code.Text
	case code.Operator() == "+":
		return title(code.Kid(0)) + title(code.Kid(1))
	}
	return "${}"
}

func joinGroup(outer, inner string) string { return strings.TrimPrefix(outer+" > "+inner, " > ") }
