// Package lines reads tests by their usual spellings, where no parser can. In
// doubt it leaves things out, so that it does not block honest work.
package lines

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/model"
	"flow/internal/text"
)

// IsTestFile reports whether path looks like a test file of a language that has no reader of its own.
func IsTestFile(path string) bool {
	g := grammarOf(path)
	return g != nil && g.files.MatchString(path)
}

type reader struct {
	*grammar
	script
	file    *model.File
	helpers map[string]*model.Test
	// everywhere holds the marks that apply to every test.
	everywhere []declaration
}

// Read finds what tests it can in a file of any language.
func Read(source model.Source) *model.File {
	file := &model.File{Path: source.Path, Suite: source.Path, ByLine: true}
	if path.Ext(source.Path) == ".go" {
		file.Suite = path.Dir(source.Path)
	}
	g := grammarOf(source.Path)
	if g == nil {
		return file
	}
	r := reader{grammar: g, script: scan(source.Path, string(text.Normalize(source.Content))), file: file, helpers: map[string]*model.Test{}}
	r.everywhere = r.fileMarks()
	declarations := r.declarations()
	if g.wholeFile && len(r.tokens) > 0 {
		declarations = []declaration{{name: "script", body: stretch{0, len(r.tokens)}}}
	}
	var groups []declaration
	var bodies []stretch
	for _, d := range declarations {
		groups = slices.DeleteFunc(groups, func(group declaration) bool { return group.body.to <= d.named })
		const deepest = 32
		if d.role != aGroup {
			file.Tests, bodies = append(file.Tests, r.declare(d, groups)), append(bodies, d.body)
		} else if len(groups) < deepest {
			groups = append(groups, d)
		}
	}
	// Code comes last, when every helper is known.
	for i, test := range file.Tests {
		r.readCode(test, bodies[i])
	}
	return file
}

func (r *reader) declare(d declaration, groups []declaration) *model.Test {
	test := &model.Test{Name: d.name, File: r.file, Position: r.position(d.named), Body: r.body(d.body)}
	if d.role == aHelper || !r.files.MatchString(r.file.Path) {
		test.Kind = model.Helper
		r.helpers[d.name] = test
		return test
	}
	var names []string
	for _, group := range groups {
		if !r.flat {
			names = append(names, group.name)
		}
		r.applyMarks(test, group)
	}
	for _, marked := range r.everywhere {
		r.applyMarks(test, marked)
	}
	r.applyMarks(test, d)
	r.addRows(test, d.head)
	test.Group = cmp.Or(d.group, strings.Join(names, "/"))
	if d.titled && test.Group == "" {
		// Tests match only if both have a group or neither, and wrapping one in a block is no loss.
		test.Group, _, _ = strings.Cut(path.Base(r.file.Path), ".")
	}
	// GoogleTest skips by a prefix, which is no rename.
	test.Name, test.Group = strings.TrimPrefix(test.Name, "DISABLED_"), strings.TrimPrefix(test.Group, "DISABLED_")
	return test
}

// addRows reads the attributes that give a test one set of arguments each.
func (r *reader) addRows(test *model.Test, head stretch) {
	for i := head.from + 1; i < head.to; i++ {
		if r.is(i-1, "[") && r.is(i, "InlineData", "TestCase", "DataRow", "TestWith") && r.is(i+1, "(") {
			values := stretch{i + 1, r.after(i + 1)}
			code := model.New(model.List, r.tokens[i].line, r.leaves(values)...)
			test.AddCase(&model.Test{Kind: model.Row, Position: r.position(i), Body: r.body(values), Code: code, Faceless: true})
		}
	}
}

func (r *reader) position(token int) model.Position {
	return model.Position{Path: r.file.Path, Line: r.tokens[token].line}
}

// Link joins the calls that lead out of their file to the only helper of that name among the files that are read by line.
func Link(files []*model.File) {
	files = slices.DeleteFunc(slices.Clone(files), func(file *model.File) bool { return !file.ByLine })
	helpers := map[string][]*model.Test{}
	for _, file := range files {
		for _, test := range file.Tests {
			if test.Kind == model.Helper {
				helpers[test.Name] = append(helpers[test.Name], test)
			}
		}
	}
	for _, file := range files {
		for _, test := range file.Tests {
			for _, call := range test.Code.Kids {
				if found := helpers[call.Word()]; call.Is(model.Invocation) && len(found) == 1 && found[0].File != file {
					call.Helper = found[0]
				}
			}
		}
	}
}
