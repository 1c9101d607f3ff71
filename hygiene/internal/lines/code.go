package lines

import (
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// readCode flattens a body into its assertions, calls and unconditional returns, and notes its skips.
func (r *reader) readCode(test *model.Test, body stretch) {
	test.Code = model.New(model.Block, test.Position.Line)
	add := func(node *model.Node) { test.Code.Kids = append(test.Code.Kids, node) }
	var guard *model.Node // the latest condition, which stands for whichever one nested code is under
	depth, guarded := 0, false
	for at := body.from; at < body.to; {
		if r.is(at, "{", "}", ";", ")") {
			depth += map[string]int{"{": 1, "}": -1}[r.tokens[at].text]
			guarded = false
			at++
			continue
		}
		statement := r.statement(at, body.to)
		nested := guarded || depth > 0 || r.indented && r.tokens[at].indent > r.tokens[body.from].indent
		if r.is(at, "if", "elif", "elsif", "else", "unless", "guard", "case") {
			if r.is(at+1, "(") && !r.indented {
				statement.to = min(r.after(at+1), body.to)
			}
			guard, guarded, at = r.condition(statement), !r.indented, statement.to
			continue
		}
		var condition *model.Node
		if nested {
			if condition = guard; guard == nil {
				condition = model.Ident(0, "nested")
			}
		}
		r.noteSkip(test, statement, condition)
		if matcher := r.matcherIn(statement); matcher >= 0 {
			statement.to = max(statement.to, r.statementEnd(at, body.to))
			add(model.New(model.Assert, r.tokens[at].line, r.claim(statement, matcher)))
		} else if r.is(at, "return", "next") && statement.to == at+1 && (!nested || guarded && guard.Text == model.True) {
			add(model.New(model.Return, r.tokens[at].line))
		} else {
			for _, call := range r.calls(test, statement, condition) {
				add(call)
			}
		}
		at, guarded = statement.to, false
	}
}

// statement stops at a block, even one that is an argument, so that what it holds is read too.
func (r *reader) statement(from, limit int) stretch {
	to, closing := from+1, r.tokens[from].partner
	for ; to < limit && !r.is(to, "{", "}", ";") && (to <= closing || !r.breaksBefore(to)); to++ {
		closing = max(closing, r.tokens[to].partner)
	}
	return stretch{from, to}
}

func (r *reader) noteSkip(test *model.Test, statement stretch, condition *model.Node) {
	switch text := r.text(statement); {
	case knownMarks().conditionalCall.MatchString(text):
		condition = r.condition(statement)
	case !knownMarks().call.MatchString(text):
		return
	}
	for i := statement.from; i < statement.to; i++ {
		if r.is(i, "if", "unless") {
			condition = r.condition(stretch{i, statement.to})
			break
		}
	}
	test.SkipWhen(condition, r.tokens[statement.from].line)
}

// matcherIn returns the token that makes a statement an assertion, or -1.
func (r *reader) matcherIn(statement stretch) int {
	for i := statement.from; i < statement.to; i++ {
		t := r.tokens[i]
		// Rust's result.expect("why") and a variable named like a matcher assert nothing.
		isOther := t.text == "expect" && r.is(i-1, ".") || r.is(i+1, "=", ":", ",", ")") || t.text == "[" && i > statement.from
		if t.form != model.String && !isOther && r.helpers[t.text] == nil && r.assertion.MatchString(t.text) {
			return i
		}
	}
	return -1
}

func (r *reader) claim(statement stretch, matcher int) *model.Node {
	line := r.tokens[statement.from].line
	if r.isTrivial(stretch{matcher, statement.to}) {
		return model.Bool(line, true)
	}
	leaves := slices.Concat(r.leaves(stretch{statement.from, matcher}), r.leaves(stretch{matcher + 1, statement.to}))
	return model.Apply(model.Satisfies, line, model.New(model.List, line, leaves...), model.Ident(line, r.tokens[matcher].text))
}

// isTrivial knows an assertion that true is true, or that a literal equals itself.
func (r *reader) isTrivial(assertion stretch) bool {
	var values []string
	var verbs string
	for i := assertion.from; i < assertion.to; i++ {
		switch t, word := r.tokens[i], strings.ToLower(r.tokens[i].text); {
		case t.form == model.String || t.form == model.Number:
			values = append(values, t.text)
		case word == model.True && !r.is(i-1, ".") || word == model.False && !r.is(i-1, "."):
			values = append(values, word)
		case i == assertion.from || r.is(i-1, ".", ">") || r.is(i, "=", "!", "<", "-", "+", "eq", "be"):
			verbs += word
		case t.form == model.Name:
			return false
		}
	}
	verbs = strings.ReplaceAll(verbs, "require", "assert") // its "eq" compares nothing
	says := func(words ...string) bool { return strs.Contains(verbs, words...) }
	switch {
	case len(values) == 0 || says("!", "not", "_ne", "<", "-", "+") && !strings.HasPrefix(verbs, "assert!") && verbs != "assert_eq!":
		return false
	case len(values) == 2 && values[0] == values[1]:
		return !strings.Contains(r.text(assertion), `".`) && (says("eq", "==", "same") || strings.HasSuffix(verbs, "tobe") || verbs == "expect" || verbs == "is")
	case says("eq", "=", "same") || len(values) > 1 && !says("true", "false"):
		return false
	}
	return values[0] == model.True && !says("false", "refute") || values[0] == model.False && says("false", "refute")
}

// calls returns the calls in a statement, since any of them may assert.
func (r *reader) calls(test *model.Test, statement stretch, condition *model.Node) []*model.Node {
	var calls []*model.Node
	for i := statement.from; i < statement.to; i++ {
		t := r.tokens[i]
		helper := r.helpers[t.text]
		if t.form != model.Name || !r.is(i+1, "(") && (helper == nil || i > statement.from) {
			continue
		}
		call := model.Invoke(t.line, model.Ident(t.line, t.text))
		if calls = append(calls, call); helper != nil && helper != test {
			call.Helper = helper
			call.SetMarks(model.Mark{Line: t.line, When: condition, Helper: helper})
		}
	}
	return calls
}
