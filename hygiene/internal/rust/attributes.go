package rust

import (
	"iter"
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// attribute is one #[...], with any cfg_attr around it turned into a condition.
type attribute struct {
	name      string // the last segment of its path
	arguments tokens
	value     *syntax.Node // what follows an equals sign
	label     string       // of #[case::label(...)]
	when      *model.Node  // nil if it always applies
	line      int
}

type attributes []attribute

// attributed yields the children of a file, module or block, each with the attributes in front of it.
func attributed(list *syntax.Node) iter.Seq2[*syntax.Node, attributes] {
	return func(yield func(*syntax.Node, attributes) bool) {
		var pending attributes
		for _, part := range list.Parts() {
			if part.Is("attribute_item") {
				pending = append(pending, attributesOf(part)...)
			} else if !part.Is("inner_attribute_item") {
				if !yield(part, pending) {
					return
				}
				pending = nil
			}
		}
	}
}

func innerAttributes(list *syntax.Node) attributes {
	var found attributes
	for _, part := range list.Parts() {
		if part.Is("inner_attribute_item") {
			found = append(found, attributesOf(part)...)
		}
	}
	return found
}

func attributesOf(item *syntax.Node) attributes {
	if content := item.First("attribute"); content != nil {
		return readAttribute(content.Kids, nil, item.Line)
	}
	return nil
}

func readAttribute(run tokens, when *model.Node, line int) attributes {
	head, value := run.cut("=")
	a := attribute{value: value.at(0), when: when, line: line}
	for _, token := range head {
		if token.Is("token_tree") {
			a.arguments = inside(token)
		} else {
			a.name += token.Text
		}
	}
	if label, isCase := strings.CutPrefix(a.name, "case::"); isCase {
		a.name, a.label = "case", label
	}
	if a.name = lastSegment(a.name); a.name != "cfg_attr" {
		return attributes{a}
	}
	condition, rest := a.arguments.cut(",")
	var found attributes
	for _, piece := range rest.split(",") {
		found = append(found, readAttribute(piece, model.Both(when, predicate(condition, line)), line)...)
	}
	return found
}

func lastSegment(name string) string { return strings.TrimSpace(strs.AfterLast(name, ':')) }

// predicate lowers the condition of a cfg as it is in a test build.
func predicate(run tokens, line int) *model.Node {
	name, operands := run.at(0).Source(), inside(run.at(1)).split(",")
	switch {
	case name == "not" && len(operands) == 1:
		return predicate(operands[0], line).Negated()
	case name == "all":
		return model.Join(model.And, line, predicates(operands, line))
	case name == "any":
		return model.Join(model.Or, line, predicates(operands, line))
	case name == "test" || name == "true":
		return model.Bool(line, true)
	case name == "false" || name == "FALSE":
		return model.Bool(line, false)
	}
	value := strings.Trim(run.at(2).Source(), `"`)
	if (name == "target_os" || name == "target_family") && (value == "windows" || value == "unix") {
		name, value = value, ""
	}
	return model.Ident(line, "cfg:"+name+":"+strings.ReplaceAll(value, " ", "_"))
}

// MissingFeatures lists the Cargo features that must be off for a condition to hold.
func MissingFeatures(when model.Condition) []string {
	var features []string
	for _, term := range when {
		feature, isFeature := strings.CutPrefix(term.Code.Kid(0).Word(), "cfg:feature:")
		if isFeature && term.Code.Operator() == model.Negate {
			features = append(features, feature)
		}
	}
	return features
}

func predicates(runs []tokens, line int) []*model.Node {
	conditions := make([]*model.Node, len(runs))
	for i, run := range runs {
		conditions[i] = predicate(run, line)
	}
	return conditions
}

func (a attribute) marksTest() bool {
	return isTestName(a.name) || slices.Contains([]string{"rstest", "test_case", "test_matrix", "quickcheck", "proptest", "apply", "parameterized"}, a.name)
}

func (as attributes) markTest() bool { return slices.ContainsFunc(as, attribute.marksTest) }

func (as attributes) named(name string) attributes {
	return slices.DeleteFunc(slices.Clone(as), func(a attribute) bool { return a.name != name })
}

// mentionTest reports whether a cfg among them is about test builds.
func (as attributes) mentionTest() bool {
	return slices.ContainsFunc(as.named("cfg"), func(a attribute) bool {
		return a.arguments.index("test") >= 0 || a.arguments.at(0).Source() != "not" && inside(a.arguments.at(1)).index("test") >= 0
	})
}

// skip is a condition, nil for always, under which an attribute keeps code from running.
type skip struct {
	when *model.Node
	line int
}

func (as attributes) skips() []skip {
	var skips []skip
	for _, a := range as {
		switch {
		case a.name == "cfg":
			skips = append(skips, skip{model.Both(a.when, predicate(a.arguments, a.line).Negated()), a.line})
		case a.name == "ignore":
			skips = append(skips, skip{a.when, a.line})
		case a.name == "should_panic":
			// It turns a failure into a pass, which is fine for a new test and not for one that had to succeed.
			skips = append(skips, skip{model.Both(a.when, model.Ident(a.line, "panics")), a.line})
		case a.marksTest() && a.when != nil:
			skips = append(skips, skip{as.unmarked(), a.line})
		}
		if len(skips) >= mostSkips {
			return append(skips, skip{nil, a.line})
		}
	}
	return skips
}

// unmarked is the condition under which no cfg_attr makes a function a test.
func (as attributes) unmarked() *model.Node {
	var none *model.Node
	for _, a := range as[:min(len(as), mostSkips)] {
		if a.marksTest() && a.when == nil {
			return model.Bool(a.line, false)
		} else if a.marksTest() {
			none = model.Both(none, a.when.Negated())
		}
	}
	return none
}

func addSkips(test *model.Test, skips []skip) {
	for _, s := range skips {
		test.SkipWhen(s.when, s.line)
	}
}
