// Package matchers says what the assertions of every test framework mean.
//
// One table has a row for each meaning, with its spellings in each framework
// and the one function that lowers it to the model. A language's reader finds
// an assertion's subject, arguments and negation, and asks here for the claim.
package matchers

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"flow/hygiene/internal/model"
)

// spelling is one word of the table with its marks read.
type spelling struct {
	*row
	negated, swapped, spread, method bool
	// number is what follows "=", or nil.
	number *float64
}

type word struct {
	framework Framework
	text      string
}

// index is built on first use. It is no sync.OnceValue, which would be an
// initialization cycle: the table's lowerings look words up too.
var index struct {
	once  sync.Once
	words map[word][]spelling
}

// find returns the spellings of a word. Where it has several, the one with the most operands is first.
func (f Framework) find(text string) []spelling {
	index.once.Do(func() { index.words = readTable() })
	return index.words[word{f, text}]
}

func readTable() map[word][]spelling {
	rows := table()
	slices.SortStableFunc(rows, func(a, b row) int { return b.operands - a.operands })
	found := map[word][]spelling{}
	for i := range rows {
		for framework, words := range rows[i].spellings {
			for marked := range strings.FieldsSeq(words) {
				text, s := readMarks(marked)
				s.row = &rows[i]
				key := word{framework, text}
				found[key] = append(found[key], s)
			}
		}
	}
	return found
}

func readMarks(marked string) (string, spelling) {
	var s spelling
	text, digits, _ := strings.Cut(marked, "=")
	if number, err := strconv.ParseFloat(digits, 64); err == nil {
		s.number = &number
	}
	text, s.negated = strings.CutPrefix(text, "!")
	text, s.swapped = strings.CutPrefix(text, "~")
	text, s.spread = strings.CutSuffix(text, "...")
	s.method = strings.HasPrefix(text, ".")
	return text, s
}

// Means returns the meaning of a word, or Unknown. Of several, it is the one with the most operands.
func (f Framework) Means(text string) Meaning {
	if spellings := f.find(text); len(spellings) > 0 {
		return spellings[0].meaning
	}
	return Unknown
}

// Claim lowers a call whose operands are in the order of the source, with a method's receiver first.
// It returns nil if the word is unknown or the operands do not fit it.
func (f Framework) Claim(line int, text string, operands ...*model.Node) *model.Node {
	for _, s := range f.find(text) {
		ordered := slices.Clone(operands)
		if s.swapped && len(ordered) > 1 {
			ordered[0], ordered[1] = ordered[1], ordered[0]
		}
		if claim := s.claim(line, ordered); claim != nil {
			return claim
		}
	}
	return nil
}

// ClaimAbout is Claim for a call whose syntax says which operand is the subject.
func (f Framework) ClaimAbout(subject *model.Node, line int, text string, arguments ...*model.Node) *model.Node {
	spellings := f.find(text)
	if len(spellings) > 1 && spellings[0].spread && len(arguments) == 0 {
		spellings = spellings[1:] // the word has a meaning without a list
	}
	for _, s := range spellings {
		if claim := s.claim(line, append([]*model.Node{subject}, arguments...)); claim != nil {
			return claim
		}
	}
	return nil
}

// claim takes the subject first. It leaves out operands that the row has no use for, which are failure messages.
func (s spelling) claim(line int, operands []*model.Node) *model.Node {
	if s.spread && len(operands) > 0 {
		operands = []*model.Node{operands[0], model.New(model.List, line, operands[1:]...)}
	}
	if end := slices.Index(operands, nil); end >= 0 {
		operands = operands[:end]
	}
	lower, wanted := s.lower, s.operands
	hasTolerance := s.meaning == Near || s.meaning == NearToPlaces
	takesNumber := s.number != nil && (!hasTolerance || len(operands) < wanted)
	if takesNumber {
		wanted--
	}
	if lower == nil || len(operands) < wanted || s.method && len(operands) > wanted {
		return nil
	}
	var used [3]*model.Node
	copy(used[:], operands[:wanted])
	if takesNumber {
		used[wanted] = model.Float(line, *s.number)
		if hasTolerance {
			lower = near
		}
	}
	claim := lower(use{line: line, subject: used[0], expected: used[1], detail: used[2]})
	if s.negated {
		return claim.Negated()
	}
	return claim
}

// View returns what a call makes of a value, and that value, if the result tells less than the
// value did: Sorted, AsSet, InOneCase or SomeFields. For any other code it returns Unknown.
// It tries every language's spellings, since the model's code belongs to none.
func View(call *model.Node) (Meaning, *model.Node) {
	if !call.Is(model.Invocation) {
		return Unknown, nil
	}
	callee := call.Kid(0)
	for _, library := range []Framework{GoLibrary, PythonLibrary, JSLibrary, JavaLibrary, RubyLibrary, RustLibrary} {
		if function := library.find(callee.Dotted()); isView(function) {
			return function[0].meaning, call.Kid(1)
		}
	}
	if !callee.Is(model.Member) {
		return Unknown, nil
	}
	for _, library := range []Framework{PythonLibrary, JSLibrary, JavaLibrary, RubyLibrary, RustLibrary} {
		if method := library.find("." + callee.Text); isView(method) {
			return method[0].meaning, callee.Kid(0)
		}
	}
	return Unknown, nil
}

func isView(spellings []spelling) bool { return len(spellings) > 0 && spellings[0].lower == nil }
