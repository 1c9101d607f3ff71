package skips

import (
	"slices"

	"flow/hygiene/internal/model"
)

// each stands for a loop's variable, whatever it is called.
const each = "(each)"

// column is a variable that takes a new value for each turn of a loop or row of a table.
type column struct {
	name string
	// table is nil if the rows are out of view. At is where their values are computed.
	table *model.Table
	at    Place
	// asValue stands for the variable in a condition, and asOwner does where one of its fields is read.
	asValue, asOwner *model.Node
}

// declareLoop binds a loop's variables. Table may be nil.
func (v *variables) declareLoop(target *model.Node, table *model.Table, at Place) {
	if columns := v.declareColumns(target, table, at); len(columns) == 1 {
		columns[0].asValue.Text = each
	}
}

func (v *variables) declareColumns(target *model.Node, table *model.Table, at Place) []*column {
	// A call such as enumerate or map may hand on something other than the rows.
	if table != nil && !table.Typed && table.Source.Is(model.Invocation) {
		table = nil
	}
	if v.columns == nil {
		v.columns = map[*model.Node]*column{}
	}
	var columns []*column
	for _, name := range namesIn(target) {
		c := &column{name: name, table: table, at: at, asValue: model.Ident(0, name), asOwner: model.Ident(0, each)}
		v.columns[c.asValue] = c
		v.columns[c.asOwner] = c
		v.declare(name, c, at)
		columns = append(columns, c)
	}
	return columns
}

// shareAmongRows puts each row's values into a condition that reads them, so that
// setting "skip: true" on a row is seen as a skip of that row. It reports whether
// the rows speak for the whole skip, which they do if all that it reads is written in them.
func (f *finder) shareAmongRows(skip model.Skip, at Place) (whole bool) {
	for _, c := range at.variables.tablesIn(skip.When) {
		complete := c.hasAllRows()
		for i, row := range c.table.Rows {
			r := &rowReader{column: c, value: row.Code, assigned: f.assignedFields(at.owner.File)}
			if c.table.Values != nil {
				r.value = c.table.Values[i]
			}
			// A bare value cannot be known again after an edit, so its skips could not be compared.
			if row.Faceless || !at.variables.affords(len(skip.When)) {
				complete = false
				continue
			}
			conditions := rewrite(skip.When, r.read)
			complete = complete && !r.doubtful
			if r.filled {
				giveShare(row, skip, conditions)
			}
		}
		whole = whole || complete
	}
	return whole
}

func giveShare(row *model.Test, skip model.Skip, conditions []model.Condition) {
	skip.InLoop, skip.Position = skip.Position, row.Position
	for _, when := range conditions {
		skip.When = when
		row.Skips = append(row.Skips, skip)
	}
}

// tablesIn returns one column of each table that a condition reads.
func (v *variables) tablesIn(when model.Condition) []*column {
	var found []*column
	for _, term := range when {
		for node := range term.Code.All() {
			c := v.columns[node]
			if c == nil || c.table == nil || len(c.table.Rows) == 0 {
				continue
			}
			if !slices.ContainsFunc(found, func(other *column) bool { return other.table == c.table }) {
				found = append(found, c)
			}
		}
	}
	return found
}

// hasAllRows reports whether the column's table can have no rows but those in view.
func (c *column) hasAllRows() bool {
	if c.table.Typed {
		return true
	}
	source := c.table.Source
	// A local table that only its definition and its loop mention is one that nothing adds to.
	if source.Is(model.Name) && c.at.variables.uses().mentions[source.Text] == 2 {
		if b := c.at.lookUp(source.Text); b != nil {
			source = b.value
		}
	}
	return source.Is(model.List) && len(source.Kids) == len(c.table.Rows)
}

// assignedFields names the fields that some statement in a file's suite assigns to.
func (f *finder) assignedFields(file *model.File) map[string]bool {
	if fields, known := f.assigned[file.Suite]; known {
		return fields
	}
	fields := map[string]bool{}
	for _, other := range f.files {
		if other.Suite != file.Suite {
			continue
		}
		for test := range other.All() {
			noteAssignedFields(test.Code, fields)
		}
	}
	f.assigned[file.Suite] = fields
	return fields
}

func noteAssignedFields(code *model.Node, fields map[string]bool) {
	for node := range code.All() {
		if !node.Is(model.Assign) {
			continue
		}
		for target := range node.Kid(0).All() {
			if access, ok := fieldAccess(target); ok {
				fields[access.field] = true
			}
		}
	}
}
