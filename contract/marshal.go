package contract

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"flow/internal/text"
)

// Marshal returns the text of contract.json. Each check has a line of its own,
// so that the file reads, and diffs, as a table.
func (c *Contract) Marshal() ([]byte, error) {
	var failure error
	literal := func(value string) string {
		encoded, err := text.JSON(value, "")
		failure = errors.Join(failure, err)
		return string(bytes.TrimSpace(encoded))
	}
	list := func(values []string) string {
		literals := make([]string, len(values))
		for i, value := range values {
			literals[i] = literal(value)
		}
		return "[" + strings.Join(literals, ", ") + "]"
	}

	out := []byte("{\n")
	if c.schemaURL != "" {
		out = fmt.Appendf(out, "  \"$schema\": %s,\n", literal(c.schemaURL))
	}
	out = fmt.Appendf(out, "  \"version\": %d,\n  \"task\": %s,\n  \"spec_sha\": %s,\n", c.Version, literal(c.Task), literal(c.SpecSHA))
	if c.FilesSHA != "" {
		out = fmt.Appendf(out, "  \"check_files_sha\": %s,\n", literal(c.FilesSHA))
	}
	out = append(out, `  "requirements": [`...)
	for i, check := range c.Requirements {
		end := ","
		if i == len(c.Requirements)-1 {
			end = "\n  "
		}
		out = fmt.Appendf(out, "\n    "+`{"id": %s, "statement": %s, "command": %s, "kind": %s%s}%s`,
			literal(string(check.ID)), literal(check.Statement), literal(check.Command), literal(string(cmp.Or(check.Kind, KindNew))),
			check.optionalMembers(), end)
	}
	out = fmt.Appendf(out, "],\n  \"scope\": %s,\n  \"out_of_scope\": %s\n}\n", list(c.Scope), list(c.OutOfScope))
	if failure != nil {
		return nil, fmt.Errorf("encode contract: %w", failure)
	}
	return out, nil
}

func (c Check) optionalMembers() string {
	var members string
	if c.SideEffects {
		members += `, "side_effects": true`
	}
	if c.Stack != nil {
		members += fmt.Sprintf(`, "stack": %t`, *c.Stack)
	}
	if c.HeldBack {
		members += `, "held_back": true`
	}
	if c.Gates {
		members += `, "gates": true`
	}
	return members
}
