package claims

import (
	"cmp"

	"flow/hygiene/internal/model"
)

// calls is an index of the calls that a test makes.
type calls struct {
	byCode, byCallee map[string]*model.Node
	// count and results say how often a function of some name is called, and how many variables take its several results.
	count, results map[string]int
}

func (c *comparison) callsOf(test *model.Test) *calls {
	if known := c.calls[test]; known != nil {
		return known
	}
	made := &calls{byCode: map[string]*model.Node{}, byCallee: map[string]*model.Node{}, count: map[string]int{}, results: map[string]int{}}
	for node := range model.New(model.Block, 0, allCode(test)...).All() {
		if node.Is(model.Invocation) {
			callee := node.Kid(0).String()
			made.byCode[node.String()], made.byCallee[callee] = node, cmp.Or(made.byCallee[callee], node)
			made.count[node.Word()]++
		}
		if node.Is(model.Assign) && node.Kid(0).Is(model.List) {
			made.results[node.Kid(1).Word()] += len(node.Kid(0).Kids)
		}
	}
	c.calls[test] = made
	return made
}

// like returns the same call, or else the first of the same function, or nil.
func (c *calls) like(call *model.Node) *model.Node {
	return cmp.Or(c.byCode[call.String()], c.byCallee[call.Kid(0).String()])
}
