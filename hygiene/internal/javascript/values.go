package javascript

import (
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
	"flow/hygiene/internal/syntax"
)

func quote(line int, text string) *model.Node { return model.Leaf(model.String, line, text) }

func member(line int, owner *model.Node, field string) *model.Node {
	if field == "length" || field == "size" {
		return model.Length(line, owner)
	}
	return model.Field(line, owner, field)
}

func (t *translator) quoted(node *syntax.Node) *model.Node {
	return quote(node.Line, parsed.Unescape(inside(node.Text)))
}

func inside(literal string) string {
	if len(literal) < 2 {
		return ""
	}
	return literal[1 : len(literal)-1]
}

// template lowers to the concatenation that it stands for.
func (t *translator) template(node *syntax.Node) *model.Node {
	var pieces []*model.Node
	rest := inside(node.Text)
	for _, part := range node.Parts() {
		if !part.Is("template_substitution") {
			continue
		}
		var before string
		if before, rest, _ = strings.Cut(rest, part.Text); before != "" || len(pieces) == 0 {
			pieces = append(pieces, quote(node.Line, parsed.Unescape(before)))
		}
		pieces = append(pieces, t.lower(part.Part(0)))
	}
	if rest != "" || len(pieces) == 0 {
		pieces = append(pieces, quote(node.Line, parsed.Unescape(rest)))
	}
	if len(pieces) > 2 && pieces[0].Text == "" {
		pieces = pieces[1:]
	}
	const deepest = 64
	if len(pieces) > deepest {
		return model.New(model.Other, node.Line, pieces...)
	}
	sum := pieces[0]
	for _, piece := range pieces[1:] {
		sum = model.Apply("+", node.Line, sum, piece)
	}
	return sum
}

// grid lowers the template of an each: a heading, then a cell for each column of each row.
func (t *translator) grid(node *syntax.Node) *model.Node {
	heading, _, _ := strings.Cut(inside(node.Text), "${")
	columns := strings.Split(heading, "|")
	table := model.New(model.List, node.Line)
	cells := 0
	for _, part := range node.Parts() {
		if !part.Is("template_substitution") {
			continue
		}
		if cells%len(columns) == 0 {
			table.Kids = append(table.Kids, model.New(model.List, part.Line))
		}
		row := table.Kids[len(table.Kids)-1]
		row.Kids = append(row.Kids, model.New(model.List, part.Line, quote(part.Line, strings.TrimSpace(columns[cells%len(columns)])), t.lower(part.Part(0))))
		cells++
	}
	return table
}

func (t *translator) pattern(node *syntax.Node) *model.Node {
	code := quote(node.Line, node.Child("pattern").Source())
	t.patterns[code] = true
	return code
}

func jsxText(node *syntax.Node) *model.Node {
	if text := strings.Join(strings.Fields(node.Text), " "); text != "" {
		return quote(node.Line, text)
	}
	return nil
}

func (t *translator) object(node *syntax.Node) *model.Node {
	object := model.New(model.List, node.Line)
	for _, part := range node.Parts() {
		key, value := part, part
		switch part.Type {
		case "pair":
			key, value = part.Child("key"), part.Child("value")
		case "method_definition":
			key = part.Child("name")
		case "spread_element":
			object.Kids = append(object.Kids, t.lower(part))
			continue
		}
		label := quote(part.Line, key.Source())
		if key.Is("string", "computed_property_name") {
			label = t.lower(key)
		}
		object.Kids = append(object.Kids, model.New(model.List, part.Line, label, t.lower(value)))
	}
	return object
}

// field returns the value that an object literal gives a key.
func field(object *model.Node, key string) *model.Node {
	if !object.Is(model.List) {
		return nil
	}
	for _, entry := range object.Kids {
		if entry.Is(model.List) && entry.Kid(0).Is(model.String) && entry.Kid(0).Text == key {
			return entry.Kid(1)
		}
	}
	return nil
}

func (t *translator) construct(node *syntax.Node) *model.Node {
	code := model.Invoke(node.Line, t.lower(node.Child("constructor")))
	code.Kids = append(code.Kids, t.lowering.Parts(node.Child("arguments"))...)
	if code.Word() == "RegExp" && code.Kid(1) != nil {
		t.patterns[code.Kid(1)] = true
		return code.Kid(1)
	}
	return code
}
