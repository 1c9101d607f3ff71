package contract

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flow/internal/text"
)

func contractKeys() []string {
	return []string{"version", "task", "spec_sha", "check_files_sha", "requirements", "scope", "out_of_scope", "$schema"}
}

func checkKeys() []string {
	return []string{"id", "statement", "command", "kind", "side_effects", "stack", "held_back", "gates"}
}

// layout knows where each value of a contract stands. It reads the keys as they
// were typed, because encoding/json takes the last of two and ignores letter
// case: a reviewer would see one command and flow would run another.
type layout struct {
	index       lineIndex
	values      map[string]jsonValue // by JSON Pointer
	keyProblems []Problem
}

type jsonValue struct {
	pointer string
	field   string // as in Problem
	key     string // in its object, or its index in its array
	offset  int
	raw     json.RawMessage
}

// readLayout takes a source whose syntax is valid.
func readLayout(source []byte) (*layout, error) {
	raw := bytes.TrimLeft(source, jsonSpace)
	l := &layout{index: indexLines(source), values: map[string]jsonValue{}}
	return l, l.visit(jsonValue{offset: len(source) - len(raw), raw: raw})
}

func (l *layout) visit(value jsonValue) error {
	l.values[value.pointer] = value
	var known []string
	switch depth, opening := strings.Count(value.pointer, "/"), value.raw[0]; {
	case depth == 0 && opening == '{':
		known = contractKeys()
	case depth == 2 && opening == '{' && strings.HasPrefix(value.pointer, "/requirements/"):
		known = checkKeys()
	case depth != 1 || opening != '[':
		return nil
	}
	children, err := value.children()
	if err != nil {
		return err
	}
	if known != nil {
		children = l.keepKnown(value, children, known)
	}
	for _, child := range children {
		if err := l.visit(child); err != nil {
			return err
		}
	}
	return nil
}

// keepKnown returns the members of an object that belong there, and reports the rest.
func (l *layout) keepKnown(object jsonValue, members []jsonValue, known []string) []jsonValue {
	var kept []jsonValue
	for _, member := range members {
		var fault string
		if !slices.Contains(known, member.key) {
			fault = unknownKeyFault(member.key, known)
		} else if i := slices.IndexFunc(kept, func(v jsonValue) bool { return v.key == member.key }); i >= 0 {
			fault = fmt.Sprintf("key %q is already on line %d; keep one of the two", member.key, l.index.lineOf(kept[i].offset))
		} else {
			kept = append(kept, member)
			continue
		}
		l.keyProblems = append(l.keyProblems, Problem{Line: l.index.lineOf(member.offset), Field: object.field, Message: fault})
	}
	return kept
}

func unknownKeyFault(key string, known []string) string {
	switch nearest, plausible := text.Nearest(text.Shorten(key, 80), known); {
	case strings.EqualFold(key, nearest):
		return fmt.Sprintf("key %s is in the wrong letter case; write %q", quote(key), nearest)
	case plausible:
		return fmt.Sprintf("unknown key %s; did you mean %q?", quote(key), nearest)
	default:
		return fmt.Sprintf("unknown key %s; remove it, or use one of %s (the nearest is %q)", quote(key), text.List(known), nearest)
	}
}

func (l *layout) problem(pointer, message string) Problem {
	value, ok := l.values[pointer]
	if !ok { // it is below the second of two keys
		return Problem{Field: pointer, Message: message}
	}
	return Problem{Line: l.index.lineOf(value.offset), Field: value.field, Message: message}
}

// children returns the members of an object or the elements of an array, in order.
func (v jsonValue) children() ([]jsonValue, error) {
	decoder := json.NewDecoder(bytes.NewReader(v.raw))
	opening, err := decoder.Token()
	if err != nil {
		return nil, err
	}
	var children []jsonValue
	for decoder.More() {
		child := jsonValue{key: strconv.Itoa(len(children))}
		child.field = v.field + "[" + child.key + "]"
		if opening == json.Delim('{') {
			key, err := decoder.Token()
			if err != nil {
				return nil, err
			}
			child.key, _ = key.(string)
			child.field = strings.TrimPrefix(v.field+"."+child.key, ".")
		}
		if err := decoder.Decode(&child.raw); err != nil {
			return nil, err
		}
		child.pointer = v.pointer + "/" + child.key
		child.offset = v.offset + int(decoder.InputOffset()) - len(child.raw)
		children = append(children, child)
	}
	return children, nil
}
