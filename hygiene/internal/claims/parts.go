package claims

import "flow/hygiene/internal/model"

// Parts returns the conjuncts of a claim, each in the one form that its spellings share.
func Parts(claim *model.Node) []*model.Node {
	parts := simplify(claim).Split(model.And)
	for i, part := range parts {
		parts[i] = simplify(part)
	}
	return parts
}

// Code returns what the check claims, with variables replaced by their values.
func (c *Check) Code() *model.Node { return c.code }

// MayCheck reports whether a call of something out of view may fail the test.
func MayCheck(call *model.Node) bool { return call.Text == model.MayAssert || promisesCheck(call) }
