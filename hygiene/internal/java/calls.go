package java

import (
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// call is a method invocation with its parts lowered.
type call struct {
	line      int
	owner     *model.Node
	method    string
	arguments []*model.Node
}

func (c call) argument(index int) *model.Node {
	if index < 0 || index >= len(c.arguments) {
		return nil
	}
	return c.arguments[index]
}

func (c call) last() *model.Node { return c.argument(len(c.arguments) - 1) }

func (c call) callee() *model.Node {
	if c.owner == nil {
		return model.Ident(c.line, c.method)
	}
	return model.Field(c.line, c.owner, c.method)
}

func callOf(code *model.Node) call {
	if !code.Is(model.Invocation) {
		return call{}
	}
	return call{line: code.Line, owner: code.Kid(0).Kid(0), method: code.Word(), arguments: code.Kids[1:]}
}

func (r *reader) invocation(node *syntax.Node) *model.Node {
	c := call{line: node.Line, owner: r.Lower(node.Child("object")), method: node.Child("name").Source(), arguments: r.Parts(node.Child("arguments"))}
	if c.owner.Dotted() == "this" {
		c.owner = nil
	}
	if fluent := r.chains[c.owner]; fluent != nil {
		c.line = node.Child("name").Line
		return r.extend(fluent, c)
	}
	if fluent := r.chains[r.valueOf(c.owner)]; fluent != nil {
		resumed := *fluent
		return r.extend(r.begin(c.line, &resumed), c)
	}
	r.handOver(c)
	// A method of the file hides a library's of the same name.
	if c.owner == nil && r.declared[c.method] {
		return model.Invoke(c.line, c.callee(), c.arguments...)
	}
	for _, translate := range []func(call) *model.Node{r.reportSoft, r.opening, r.assumption, r.assertion, r.iteration, collection, predicate} {
		if code := translate(c); code != nil {
			return code
		}
	}
	if isRaises(c.owner) && c.method == "getMessage" {
		return model.New(model.Other, c.line, c.owner, messageOf(c.line, thrown(c.line)))
	}
	return model.Invoke(c.line, c.callee(), c.arguments...)
}

func (r *reader) iteration(c call) *model.Node {
	if c.method != "forEach" || c.owner == nil || !c.last().Is(model.Closure) {
		return nil
	}
	return model.New(model.Loop, c.line, nil, c.owner, c.last())
}

// collection reads the library calls that stand in for literals.
func collection(c call) *model.Node {
	switch owner := c.owner.Word(); {
	case c.method == "of" && strs.HasSuffix(owner, "Map"):
		entries := model.New(model.List, c.line)
		for i := 0; i+1 < len(c.arguments); i += 2 {
			entries.Kids = append(entries.Kids, model.New(model.List, c.arguments[i].Line, c.arguments[i], c.arguments[i+1]))
		}
		return entries
	case c.method == "of" && (strs.HasSuffix(owner, "List", "Set", "Stream") || owner == "Arguments"),
		strs.OneOf(owner, "", "Arrays", "Collections", "Arguments", "Lists", "Map") && (c.owner == nil || owner != "") &&
			strs.OneOf(c.method, "asList", "singletonList", "singleton", "emptyList", "emptySet", "emptyMap", "arguments", "newArrayList", "entry", "ofEntries"):
		return &model.Node{Form: model.List, Line: c.line, Kids: c.arguments, IsSet: strings.HasSuffix(owner, "Set")}
	case c.owner.Is(model.List) && strs.OneOf(c.method, "stream", "iterator"):
		return c.owner
	}
	return nil
}

// predicate reads the JDK's methods that have a neutral operator.
func predicate(c call) *model.Node {
	if c.owner == nil {
		return nil
	}
	function := c.owner.Word() + "." + c.method
	if c.owner.Word() != "" && matchers.JavaLibrary.Means(function) != matchers.Unknown {
		return matchers.JavaLibrary.Claim(c.line, function, c.arguments...)
	}
	return matchers.JavaLibrary.Claim(c.line, "."+c.method, append([]*model.Node{c.owner}, c.arguments...)...)
}

// isText reports whether code is plainly a string, and so may be a failure message.
func (r *reader) isText(code *model.Node) bool {
	switch {
	case code.Operator() == "+":
		return r.isText(code.Kid(1)) || r.isText(code.Kid(0))
	case code.Is(model.Name) && r.lookUp(code.Text) != nil:
		found := r.lookUp(code.Text)
		return strs.OneOf(found.typeName, "String", "Supplier") || found.value.Is(model.String)
	}
	return code.Is(model.String) || code.Is(model.Closure) ||
		strs.HasSuffix(strings.ToLower(code.Word()), "format", "formatted", "string", "message", "msg", "name", "description")
}
