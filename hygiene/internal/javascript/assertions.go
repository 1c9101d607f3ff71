package javascript

import (
	"slices"
	"strings"

	"flow/hygiene/internal/matchers"
	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
)

// expect reads expect(value) with what follows it, and the helpers that hang off expect.
func (t *translator) expect(c chain) *model.Node {
	root, links := c.root(), c.links
	if root != "expect" && root != "expectAsync" && root != "jasmine" {
		return nil
	}
	hangsOff := !links[0].called && len(links) > 1
	if hangsOff {
		if argument := matchers.JSArgument.Argument(links[1].line, links[1].word, links[1].arguments...); argument != nil {
			return argument
		}
	}
	switch {
	case root == "jasmine":
		return nil
	case hangsOff && strs.OneOf(links[1].word, "soft", "poll", "element"):
		links = links[1:]
	case hangsOff:
		l := links[1]
		return model.New(model.Other, l.line, append([]*model.Node{quote(l.line, l.word)}, l.arguments...)...)
	}
	value := links[0].argument(0)
	if value == nil {
		value = model.Nil(links[0].line)
	}
	code := t.fluent(value, links[1:], links[0].line)
	if t.functions["expect"] {
		return model.Ignore("goes to an expect that the file defines itself", code)
	}
	if c.root() == "expectAsync" || links[0].word == "poll" {
		t.pending[code] = true
	}
	return code
}

// should reads value.should.matcher and should(value).matcher.
func (t *translator) should(c chain) *model.Node {
	at := c.find("should")
	if at < 0 || at == len(c.links)-1 {
		return nil
	}
	l, rest := c.links[at], c.links[at+1:]
	switch {
	case c.root() != "should":
		return t.fluent(t.fold(chain{c.head, c.links[:at]}), rest, l.line)
	case l.called:
		return t.fluent(l.argument(0), rest, l.line)
	}
	last := &rest[len(rest)-1]
	value := last.argument(0)
	last.arguments = last.arguments[min(1, len(last.arguments)):]
	return t.fluent(value, rest, l.line)
}

// bareMatchers are those of chai and should.js that need no call.
var bareMatchers = strings.Fields(`ok true false null undefined exist empty NaN finite frozen sealed extensible
	called calledOnce calledTwice calledThrice rejected fulfilled`)

// awaitedMatchers return a promise.
var awaitedMatchers = strings.Fields(`resolves rejects eventually rejected rejectedWith fulfilled throwsAsync doesNotReject
	toHaveText toContainText toHaveURL toHaveTitle toHaveCount toBeHidden toPass`)

// fluent reads the links after a value, as one assertion for each matcher among them.
func (t *translator) fluent(value *model.Node, links []link, line int) *model.Node {
	const mostClaims, mostModifiers = 32, 4
	var asserts []*model.Node
	var negated, rejects, pending bool
	for i, l := range links {
		pending = pending || slices.Contains(awaitedMatchers, l.word)
		switch {
		case l.word == "not":
			negated = true
		case l.word == "rejects":
			rejects = true
		case l.word == "withContext" || l.word == "" || len(asserts) > mostClaims:
		case !l.called && (l.word == "length" || l.word == "lengthOf"):
			value = model.Length(l.line, value)
		case l.called || slices.Contains(bareMatchers, l.word):
			t.usesJest = t.usesJest || strings.HasPrefix(l.word, "to")
			if rejects && !strings.HasPrefix(l.word, "toThrow") {
				l.word = "rejects"
			}
			l.word = modified(links[max(0, i-mostModifiers):i], l.word)
			claim := t.claim(value, l)
			if negated {
				claim = claim.Negated()
			}
			asserts = append(asserts, model.New(model.Assert, line, claim))
			if l.word == "property" {
				value = lookUp(value, l)
			}
		}
	}
	code := model.New(model.Block, line, asserts...)
	switch len(asserts) {
	case 0:
		code = model.New(model.Other, line, value)
	case 1:
		code = asserts[0]
	}
	t.pending[code] = pending
	return code
}

// modified joins a matcher to an earlier link that changes its meaning, as in chai's ordered.members.
func modified(earlier []link, word string) string {
	for _, l := range earlier {
		if joined := l.word + "." + word; !l.called && matchers.Expect.Means(joined) != matchers.Unknown {
			return joined
		}
	}
	return word
}

// assert reads the style of node's assert, which chai, sinon, ava and tape share.
func (t *translator) assert(c chain) *model.Node {
	root := c.root()
	if root == "" || root != "assert" && !t.isHandle(root) {
		return nil
	}
	l := c.links[len(c.links)-1]
	if !l.called || slices.IndexFunc(c.links, func(l link) bool { return l.called }) < len(c.links)-1 {
		return nil
	}
	word, negated := plainWord(l.word)
	isKnown := matchers.Expect.Means(word) != matchers.Unknown
	isAssert := root == "assert" || c.find("assert") == 1
	switch {
	case !isAssert && len(c.links) == 2 && word == "pass":
		return model.New(model.Assert, l.line, model.Bool(l.line, true))
	case !isAssert && (len(c.links) != 2 || !isKnown || root != "t" && len(l.arguments) < 2), len(l.arguments) == 0:
		return nil
	case word == "strict":
		word = "ok"
	case isAssert && c.find("strict") < 0 && (word == "equal" || word == "deepEqual" && t.nodeAssert):
		word = "looseEqual"
	}
	call := link{word: word, line: l.line, arguments: l.arguments[1:]}
	// What follows an expected error, a key or a lone value is a failure message.
	if slices.Contains([]string{"throws", "rejects", "throwsAsync", "property"}, word) {
		call.arguments = call.arguments[:min(1, len(call.arguments))]
	} else if !isKnown && strings.HasPrefix(l.word, "is") {
		call.arguments = nil
	}
	claim := t.claim(l.argument(0), call)
	if negated {
		claim = claim.Negated()
	}
	code := model.New(model.Assert, c.links[0].line, claim)
	t.pending[code] = slices.Contains(awaitedMatchers, word)
	if root == "assert" && len(c.links) > 1 && t.reassigned["assert."+l.word] {
		return model.Ignore("goes to a function that the file replaces", code)
	}
	return code
}

// plainWord takes the "is" and the "not" off the name of an assertion.
func plainWord(word string) (plain string, negated bool) {
	switch word {
	case "not":
		return "is", true
	case "doesNotThrow":
		return "throws", true
	case "doesNotReject":
		return "rejects", true
	}
	for _, prefix := range []string{"isNot", "doesNot", "not", "never", "is"} {
		if rest, has := strings.CutPrefix(word, prefix); has && rest != "" {
			return strings.ToLower(rest[:1]) + rest[1:], prefix != "is"
		}
	}
	return word, false
}
