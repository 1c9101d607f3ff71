package claims

import (
	"slices"
	"strconv"
	"strings"

	"flow/hygiene/internal/model"
)

// field returns the name of the field or key that a claim is about, or "" if it is about something else.
func (c claim) field() string {
	name := ""
	switch {
	case c.subject.Is(model.Member):
		name = c.subject.Text
	case c.subject.IsIndex() && c.subject.Kid(1).Is(model.String):
		name = c.subject.Kid(1).FieldName()
	}
	if _, err := strconv.Atoi(strings.TrimPrefix(name, "#")); err == nil { // one of several results
		return ""
	}
	return name
}

// listedValue returns what wider expects of the field that old was about, or nil. It reports whether wider lists
// fields of that field's owner at all.
func listedValue(old, wider *Check) (value *model.Node, listsFields bool) {
	field, whole := old.field(), wider.subject.String()
	if field == "" || old.operator != model.Equal && old.operator != "" || wider.negated || !wider.expected.Kid(0).IsEntry() {
		return nil, false
	}
	if !holds(whole, old.subject.Kid(0).String()) || holds(whole, old.subject.String()) {
		return nil, false
	}
	for node := range wider.expected.All() {
		if node.IsEntry() && node.Kid(0).FieldName() == field {
			return node.Kid(1), true
		}
	}
	return nil, true
}

// takesIn reports whether wider lists old's field with the value that old expected.
func takesIn(old, wider *Check) bool {
	value, _ := listedValue(old, wider)
	if old.operator == "" {
		return value.Equal(model.Bool(0, !old.negated))
	}
	return value != nil && value.Equal(old.expected)
}

// leavesOut reports whether wider lists fields beside old's, and lets that one be anything.
func leavesOut(old, wider *Check) bool {
	value, listsFields := listedValue(old, wider)
	if value != nil {
		return value.Has(model.Anything) && (old.expected.IsLiteral() || old.boolean)
	}
	if !listsFields || slices.ContainsFunc(wider.expected.Kids, func(entry *model.Node) bool { return !entry.IsEntry() }) {
		return false
	}
	if wider.operator != model.Equal {
		return true
	}
	// An equality implies that the fields which it omits are empty, unless another value brings them.
	expectsNothing := old.operator == "" && old.negated || old.operator == model.Equal && isEmpty(old.expected)
	return !expectsNothing && wider.expected.IsLiteral()
}
