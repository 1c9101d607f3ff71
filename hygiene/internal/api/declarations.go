package api

import (
	"iter"
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/blocks"
	"flow/hygiene/internal/comments"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

const (
	functionWords = "def func fn function fun"
	typeWords     = "class struct enum trait interface type record module mod package namespace"
	valueWords    = "const static var let val attr_reader attr_accessor"
	modifiers     = "pub public private protected export readonly final static async"
	// A call follows one of these, or is spelled like one.
	statementWords = "if for while switch catch return new await else throw function synchronized try"
)

// reader goes through the tokens of one file. A line's end is a token too.
type reader struct {
	tokens    []string
	extension string
	line      int    // the index of the line's first token
	lists     []bool // for each open bracket, whether it holds members, as that of a struct does
}

// declarationsIn yields the names that a file declares, each with its declaration.
// A constructor goes by the name that its calls have.
func declarationsIn(source model.Source) iter.Seq2[string, declaration] {
	return func(yield func(string, declaration) bool) {
		r := reader{tokens: blocks.Tokens(comments.Code(source.Path, string(source.Content))), extension: path.Ext(source.Path)}
		class := ""
		for i, name := range r.tokens {
			r.pass(i)
			if !blocks.IsWord(name) || !r.declares(i) {
				continue
			}
			switch {
			case r.at(i-1) == "class":
				class = name
			case name == "__init__" || name == "constructor":
				name = class
			case name == "initialize" && r.extension == ".rb":
				name = "new"
			}
			if !yield(name, declaration{path: source.Path, signature: r.signatureAt(i), opening: r.openingAt(i)}) {
				return
			}
		}
	}
}

func (r *reader) openingAt(name int) []string {
	const most = 100
	tokens := r.tokens[name+1 : min(len(r.tokens), name+most)]
	if next := slices.IndexFunc(tokens, func(token string) bool { return strs.Listed(functionWords+" public private export", token) }); next >= 0 {
		return tokens[:next]
	}
	return tokens
}

func (r *reader) at(i int) string {
	if i < 0 || i >= len(r.tokens) {
		return "\n"
	}
	return r.tokens[i]
}

// lead returns the tokens that come before one on its line, up to a number that bounds the work on minified code.
func (r *reader) lead(i int) []string {
	const most = 64
	return r.tokens[max(r.line, i-most):i]
}

func (r *reader) pass(i int) {
	switch r.tokens[i] {
	case "\n":
		r.line = i + 1
	case "{":
		lead := r.lead(i)
		isBody := slices.Contains(lead, "(")
		r.lists = append(r.lists, !isBody && slices.ContainsFunc(lead, func(word string) bool {
			return strs.Listed("class struct enum interface type exports export", word)
		}))
	case "(", "[":
		r.lists = append(r.lists, strs.Listed("const var", r.at(i-1)) || r.at(i-2) == "record")
	case "}", ")", "]":
		r.lists = r.lists[:max(0, len(r.lists)-1)]
	}
}

// declares reports whether a word is given its meaning here, and not merely used.
func (r *reader) declares(i int) bool {
	previous, next, lead := r.at(i-1), r.at(i+1), r.lead(i)
	isAssigned := next == "=" && r.at(i+2) != "=" && r.at(i+2) != ">"
	isFirst := !slices.ContainsFunc(lead, func(word string) bool { return !strs.Listed(modifiers, word) })
	inList := len(r.lists) > 0 && r.lists[len(r.lists)-1]
	switch {
	case strs.Listed(modifiers, r.at(i)):
		return false
	case strs.Listed(functionWords, previous), strs.Listed(typeWords, previous), strs.Listed(valueWords, previous):
		return next != "."
	case previous == ".":
		return strs.Listed("self this exports prototype", r.at(i-2)) && (isAssigned || r.at(i-3) == "def")
	case previous == ":" && len(lead) > 0 && strs.Listed(valueWords, lead[0]):
		return r.extension == ".rb"
	case next == "(" && previous == ")":
		return len(lead) > 0 && lead[0] == "func"
	case inList: // a member, after its type in some languages
		isTyped := r.extension == ".java" && strs.Listed("= ; , ( )", next) && !slices.Contains(lead, "=")
		return isFirst || isTyped || previous == "{" || previous == "," && r.extension != ".go"
	case next == "(":
		return isFirst && r.at(blocks.Closing(r.tokens, i+1)+1) == "{" && !strs.Listed(statementWords, r.at(i))
	}
	return isFirst && len(r.lists) == 0 && (isAssigned || next == ":")
}

// signature is as much of a function's head as its calls depend on.
type signature struct {
	parameters string // those that a call must pass
	required   int
	result     string
	unchecked  bool
}

// signatureAt returns the signature of the function that a declared name stands for, or nil.
func (r *reader) signatureAt(name int) *signature {
	open := name + 1
	if generics := r.at(open); generics == "[" {
		open = blocks.Closing(r.tokens, open) + 1
	} else if generics == "<" {
		for r.at(open) != "(" && r.at(open) != "\n" {
			open++
		}
	}
	for strs.Listed("= : async function", r.at(open)) {
		open++
	}
	if r.at(open) != "(" {
		return nil
	}
	end := blocks.Closing(r.tokens, open)
	s := &signature{unchecked: strs.Listed(".js .jsx .mjs .cjs", r.extension)}
	for _, parameter := range blocks.Items(r.tokens[open+1 : end]) {
		if r.isOptional(parameter) {
			continue
		}
		s.parameters += strings.Join(parameter, " ") + ","
		if slices.ContainsFunc(parameter, blocks.IsWord) { // Python's * and / only say how the others are passed
			s.required++
		}
	}
	result := slices.DeleteFunc(slices.Concat(r.lead(name), r.tokens[name+1:open]), func(word string) bool {
		return word != "async" && (r.extension != ".java" || strs.Listed(modifiers, word))
	})
	for i := end + 1; !slices.Contains([]string{"{", "=", ";", "\n"}, r.at(i)); i++ {
		result = append(result, r.at(i))
	}
	s.result = strings.Join(result, " ")
	return s
}

// isOptional reports whether a call may leave a parameter out: it has a default, or takes any number of values.
func (r *reader) isOptional(parameter []string) bool {
	if parameter[0] == "{" { // what is taken apart has defaults of its own
		parameter = parameter[min(blocks.Closing(parameter, 0), len(parameter)-1):]
	}
	text := strings.Join(parameter, "")
	switch r.extension {
	case ".py":
		return strings.Contains(text, "=") || text[0] == '*' && text != "*"
	case ".rb":
		return strings.ContainsAny(text, "=*&") || strings.Contains(strings.TrimSuffix(text, ":"), ":")
	}
	return strs.Contains(strings.ReplaceAll(text, "=>", ""), "=", "?:", "...")
}
