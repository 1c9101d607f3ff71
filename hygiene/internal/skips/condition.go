package skips

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
)

// Bounds that keep generated or hostile code cheap to read. What exceeds one is
// folded into a single term, which still changes when the code does.
const (
	maxAlternatives = 16  // how far "and" is multiplied out over "or"
	maxTerms        = 64  // in one condition
	maxTermSize     = 400 // in nodes
)

// A []model.Condition lists alternatives, of which any may hold. An empty list never holds.

func always() []model.Condition { return []model.Condition{nil} }

// decided returns the alternatives of a condition whose value is known.
func decided(holds bool) []model.Condition {
	if holds {
		return always()
	}
	return nil
}

// expand takes code apart at its "and" and "or", and has read turn each term that is left into alternatives.
func expand(code *model.Node, read func(term *model.Node) []model.Condition) []model.Condition {
	var alternatives []model.Condition
	for _, alternative := range code.Split(model.Or) {
		product := always()
		for _, factor := range alternative.Split(model.And) {
			if len(factor.Split(model.Or)) > 1 {
				product = both(product, expand(factor, read))
			} else {
				product = both(product, read(factor))
			}
		}
		alternatives = append(alternatives, product...)
	}
	return alternatives
}

// rewrite has read turn each term of a condition into alternatives.
func rewrite(when model.Condition, read func(term *model.Node) []model.Condition) []model.Condition {
	product := always()
	for _, term := range when {
		product = both(product, read(term.Code))
	}
	return product
}

// both returns the alternatives under which one of left and one of right hold.
func both(left, right []model.Condition) []model.Condition {
	if len(left) > 1 && len(left)*len(right) > maxAlternatives {
		right = []model.Condition{merge(right)}
	}
	var product []model.Condition
	for _, a := range left {
		for _, b := range right {
			when := a.And(b)
			if len(when) > maxTerms {
				when = opaque(model.Digest(when.String()))
			}
			product = append(product, when)
		}
	}
	return product
}

// merge returns one condition that stands for all of the alternatives.
func merge(alternatives []model.Condition) model.Condition {
	if len(alternatives) == 1 {
		return alternatives[0]
	}
	var keys []string
	for _, when := range alternatives {
		if when.Always() {
			return nil
		}
		keys = append(keys, when.String())
	}
	slices.Sort(keys)
	return opaque(model.Digest(strings.Join(slices.Compact(keys), "\n")))
}

// opaque returns a condition of which nothing is known but its key.
func opaque(key string) model.Condition {
	return model.Condition{{Code: model.Ident(0, key), Key: key}}
}

// single returns the condition that has one term.
func single(term *model.Node) model.Condition {
	bare, negated := unnegated(term)
	key := bare.String()
	if negated {
		key = "! " + key
	}
	if term.Exceeds(maxTermSize) {
		return opaque(model.Digest(key))
	}
	if operator := term.Operator(); operator == model.Equal || operator == model.NotEqual {
		return model.Condition{{Code: term, Key: key, Subject: term.Kid(0).String()}}
	}
	return model.Condition{{Code: term, Key: key}}
}

func unnegated(term *model.Node) (bare *model.Node, negated bool) {
	if term.Operator() == model.Negate {
		return term.Kid(0), true
	}
	return term, false
}

func negatedIf(negated bool, code *model.Node) *model.Node {
	if negated {
		return code.Negated()
	}
	return code
}

// withKids returns a copy of code in which each part has been put through change.
func withKids(code *model.Node, change func(kid *model.Node) *model.Node) *model.Node {
	if code == nil || len(code.Kids) == 0 {
		return code
	}
	copied := *code
	copied.Kids = make([]*model.Node, len(code.Kids))
	for i, kid := range code.Kids {
		copied.Kids[i] = change(kid)
	}
	return &copied
}
