package javascript

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// request gathers the .expect links of a supertest chain.
type request struct {
	checks []*model.Node
	// unsent means that no callback has set the request going.
	unsent bool
}

func isVerb(l link) bool {
	return l.called && slices.Contains([]string{"get", "post", "put", "patch", "delete", "del", "head", "options"}, l.word)
}

func (r *request) expect(t *translator, response *model.Node, l link) {
	var callback *model.Node
	if last := l.last(); t.isCallback(last) || len(l.arguments) > 1 && last.Is(model.Closure) {
		callback, l.arguments = last, l.arguments[:len(l.arguments)-1]
	}
	check := func(part, expected *model.Node) {
		claim := t.claim(part, link{word: "toHaveText", line: l.line, arguments: []*model.Node{expected}})
		r.checks = append(r.checks, model.New(model.Assert, l.line, claim))
	}
	first, second := l.argument(0), l.argument(1)
	// Each check repeats the request, so a chain of absurd length gives up naming it.
	const mostChecks = 32
	if len(r.checks) > mostChecks || response.Has(model.Assert) {
		response = model.Ident(l.line, "response")
	}
	switch {
	case first == nil:
	case first.Is(model.Closure):
		r.checks = append(r.checks, first)
	case first.Is(model.String) && second != nil:
		check(member(l.line, member(l.line, response, "headers"), strings.ToLower(first.Text)), second)
	case first.Is(model.Number) || second != nil || strings.Contains(strings.ToLower(first.Word()), "status") && !first.Is(model.Invocation):
		check(member(l.line, response, "status"), first)
		if second != nil {
			check(member(l.line, response, "body"), second)
		}
	case first.Is(model.Invocation):
		r.checks = append(r.checks, model.New(model.Assert, l.line, model.Satisfy(l.line, response, first.Word(), first.Kids[1:]...)))
	default:
		check(member(l.line, response, "body"), first)
	}
	if r.unsent = callback == nil; callback.Is(model.Closure) {
		r.checks = append(r.checks, callback)
	}
}

// close returns the request followed by the checks so far.
func (r *request) close(t *translator, code *model.Node) *model.Node {
	if len(r.checks) == 0 {
		return code
	}
	block := model.New(model.Block, code.Line, append([]*model.Node{code}, r.checks...)...)
	t.pending[block] = r.unsent
	*r = request{}
	return block
}
