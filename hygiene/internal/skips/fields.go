package skips

import (
	"slices"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// rowReader puts one row's values into the terms of a condition.
type rowReader struct {
	// column is any one of the table's, and value what the table's variables receive for this row.
	column *column
	value  *model.Node
	// assigned names the fields that code may set after the row is written.
	assigned map[string]bool
	// filled is set once a value has been put in, and doubtful once the row has failed to settle one.
	filled, doubtful bool
}

func (r *rowReader) read(term *model.Node) []model.Condition {
	return r.column.at.variables.split(r.fill(term), 0)
}

func (r *rowReader) fill(code *model.Node) *model.Node {
	at := r.column.at
	isColumn := at.variables.columns[code] != nil
	// A whole row is left out, or every edit of it would be a change to the condition.
	if value := r.lookUp(code); value != nil && (!isColumn || !value.Is(model.List) && !value.Is(model.Invocation)) {
		r.filled = true
		return at.value(value, 0)
	}
	if isColumn && at.variables.columns[code].table == r.column.table {
		r.doubtful = true
	}
	filled := withKids(code, r.fill)
	if r.column.table.Typed && filled.Operator().Mirrored() != "" {
		return withZero(filled)
	}
	return filled
}

// lookUp returns the part of the row that code reads. It returns nil for other code, or if the row does not say.
func (r *rowReader) lookUp(code *model.Node) *model.Node {
	table := r.column.table
	if c := r.column.at.variables.columns[code]; c != nil && c.table == table {
		return partFor(c.name, table.Variables, r.value)
	}
	access, ok := fieldAccess(code)
	if !ok {
		return nil
	}
	owner := r.lookUp(access.owner)
	if owner == nil {
		return nil
	}
	if r.assigned[access.field] {
		r.doubtful = true
	}
	switch value := fieldOf(owner, access.field); {
	case value != nil && table.Typed && isZero(value):
		return model.Nil(value.Line)
	case value != nil:
		return value
	case isRecord(owner) && access.fallback != nil:
		return access.fallback
	case isRecord(owner):
		return model.Nil(owner.Line)
	case table.Typed && owner.Is(model.List): // its type is out of view, so any of its values may be the field
		return model.Field(owner.Line, owner, access.field)
	}
	return nil
}

// partFor returns the part of a value that a name in a pattern receives, or nil if that cannot be told.
func partFor(name string, pattern, value *model.Node) *model.Node {
	if pattern.Is(model.Name) && pattern.Text == name {
		return value
	}
	if !pattern.Is(model.List) || !value.Is(model.List) {
		return nil
	}
	// JavaScript's {a, b} takes a record apart by name.
	names := namesIn(pattern)
	if isRecord(value) && slices.ContainsFunc(names, func(key string) bool { return fieldOf(value, key) != nil }) {
		if field := fieldOf(value, name); field != nil {
			return field
		}
		return model.Nil(value.Line)
	}
	for i, inner := range pattern.Kids {
		if part := partFor(name, inner, value.Kid(i)); part != nil {
			return part
		}
	}
	return nil
}

// access is code that reads a field: row.skip, row["skip"] or row.get("skip", fallback).
type access struct {
	owner    *model.Node
	field    string
	fallback *model.Node
}

func fieldAccess(code *model.Node) (access, bool) {
	if code.Is(model.Member) {
		return access{owner: code.Kid(0), field: code.Text}, true
	}
	if !code.Kid(1).Is(model.String) {
		return access{}, false
	}
	field := code.Kid(1).FieldName()
	switch {
	case code.IsIndex():
		return access{owner: code.Kid(0), field: field}, true
	case code.Is(model.Invocation) && code.Kid(0).Is(model.Member) && strs.OneOf(code.Word(), "get", "fetch"):
		return access{owner: code.Kid(0).Kid(0), field: field, fallback: code.Kid(2)}, true
	}
	return access{}, false
}

func isOwnerIn(code, part *model.Node) bool {
	access, ok := fieldAccess(code)
	return ok && access.owner == part
}

// isRecord reports whether a value names all of its fields, and takes none from another as Rust's ..base does.
func isRecord(value *model.Node) bool {
	return value.Is(model.List) && fieldOf(value, "..") == nil &&
		!slices.ContainsFunc(value.Kids, func(part *model.Node) bool { return !part.IsEntry() })
}

// fieldOf returns the value that a literal, or the keyword arguments of a call, give a field; otherwise nil.
func fieldOf(value *model.Node, field string) *model.Node {
	for _, part := range slices.Backward(value.Kids) {
		if part.IsEntry() && part.Kid(0).Text == field {
			return part.Kid(1)
		}
	}
	return nil
}

func isZero(value *model.Node) bool {
	truth, known := value.Truth()
	return known && !truth && value.IsLiteral()
}

// withZero gives a field that is not set the zero value of the literal that it is compared with.
func withZero(comparison *model.Node) *model.Node {
	for i, side := range comparison.Kids {
		other := comparison.Kid(1 - i)
		if !side.Is(model.Constant) || side.Text != model.Null {
			continue
		}
		switch {
		case other.Is(model.String):
			comparison.Kids[i] = model.Leaf(model.String, side.Line, "")
		case other.Is(model.Number):
			comparison.Kids[i] = model.Float(side.Line, 0)
		case other.Is(model.Constant) && other.Text != model.Null:
			comparison.Kids[i] = model.Bool(side.Line, false)
		}
	}
	return comparison
}
