package code

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// isTable reports whether the inputs are names, a run of numbers or status codes.
func (f *Function) isTable(answers []answer) bool {
	names, codes := 0, 0
	numbers := map[int]bool{}
	for _, given := range answers {
		if slices.ContainsFunc(given.inputs, isWord) {
			names++
		}
		for _, input := range given.inputs {
			if number, err := strconv.Atoi(input); err == nil {
				numbers[number] = true
			}
		}
	}
	for number := range numbers {
		if number > 2 && numbers[number-1] && numbers[number+1] {
			return true
		}
		if strs.Contains(strings.ToLower(f.Name+strings.Join(f.parameters(), " ")), "status", "code", "errno", "port", "month") {
			codes++
		}
	}
	return (names+codes)*2 >= len(answers) && len(answers) > 0
}

// answersInMapsUnder returns the entries of the maps that stand outside any function, and in which this one
// looks up its input.
func (f *Function) answersInMapsUnder(parent *syntax.Node) (answers []answer) {
	for _, node := range parent.Parts() {
		if among(f.file.language.functions, node) || among(f.file.closures, node) {
			continue
		}
		name, value := child(node, "left", "name", "Names"), child(node, "right", "value", "Values")
		if name.Source() == "" || value == nil || among(f.file.closures, value) || !f.looksUpInputIn(name.Text) {
			answers = append(answers, f.answersInMapsUnder(node)...)
			continue
		}
		for inner := range value.All() {
			answers = append(answers, answersInMap(inner)...)
		}
	}
	return answers
}

// looksUpInputIn reports whether the function has something like "table[input]" or "table.get(input)".
func (f *Function) looksUpInputIn(table string) bool {
	for _, after := range strings.Split(f.body.Text, table)[1:] {
		key := words().key.FindStringSubmatch(after)
		if key != nil && slices.ContainsFunc(f.parameters(), func(name string) bool { return mentions(key[1], name) }) {
			return true
		}
	}
	return false
}

// answersInMap returns the entries of a literal map, unless three quarters of them look like facts.
func answersInMap(node *syntax.Node) (answers []answer) {
	entries, facts := 0, 0
	for _, entry := range node.Parts() {
		if !entry.Is("pair", "KeyValueExpr") {
			continue
		}
		entries++
		given := answer{inputs: literalsOf(entry.Part(0)), outputs: literalsOf(entry.Part(1)), node: entry}
		if len(given.inputs) == 0 || len(given.outputs) == 0 || isEmpty(given.outputs[0]) {
			facts++
			continue
		}
		if given.isFact() {
			facts++
		}
		answers = append(answers, given)
	}
	if facts*4 >= entries*3 {
		return nil
	}
	return answers
}

// isFact reports whether an entry of a map has a key such as true tables have: a round number, or a name.
// Several words are no name if the answer is only another spelling of them.
func (a answer) isFact() bool {
	key := a.inputs[0]
	if number, err := strconv.Atoi(key); err == nil {
		return number%5 == 0 && len(a.inputs) == 1
	}
	if isWord(key) || len(unquoted(key)) <= len("250g") {
		return true
	}
	return !strings.ContainsFunc(key, unicode.IsDigit) && !slices.Equal(lettersOf(key), lettersOf(a.outputs[0]))
}

func lettersOf(literal string) []rune {
	letters := slices.DeleteFunc([]rune(strings.ToLower(literal)), func(r rune) bool { return !unicode.IsLetter(r) })
	slices.Sort(letters)
	return letters
}
