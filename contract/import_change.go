package contract

import (
	"bytes"
	"fmt"
	"path"
	"slices"
	"strings"
)

// isChange tells an OpenSpec change from a project, whose specs/ holds every feature.
func (in *importer) isChange(folder, specs string) bool {
	found := in.filesBelow(specs, isSpecPath)
	if len(found) == 0 {
		return false
	}
	holds := func(name string) bool { return in.find(folder, name) != "" }
	if slices.ContainsFunc([]string{"proposal.md", "tasks.md", ".openspec.yaml"}, holds) && !slices.ContainsFunc(found, in.hasOwnPlan) {
		return true
	}
	return !slices.ContainsFunc(found, func(name string) bool { return !in.isDelta(name) })
}

func (in *importer) hasOwnPlan(spec string) bool {
	return in.find(path.Dir(spec), "plan.md") != "" || in.find(path.Dir(spec), "tasks.md") != ""
}

func (in *importer) isDelta(name string) bool {
	doc, err := readMarkdown(in.read(name))
	return err == nil && slices.ContainsFunc(doc.lines, func(l line) bool { return deltaOf(l) != "" })
}

// belongsToChange also takes a delta under another name than spec.md, whose
// requirements would otherwise be lost without a word.
func (in *importer) belongsToChange(name string) bool {
	return isSpecPath(name) || strings.EqualFold(path.Ext(name), ".md") && in.isDelta(name)
}

// capabilityOf names a file of a change after its place below specs/.
func capabilityOf(name, specs string) string {
	name = strings.TrimPrefix(name, specs+"/")
	if isSpecName(path.Base(name)) {
		return path.Dir(name)
	}
	return strings.TrimSuffix(name, path.Ext(name))
}

func (in *importer) readChange(folder, specs string, own []string) {
	for _, name := range own {
		in.Spec = appendPart(in.Spec, "change", in.read(name))
	}
	for _, name := range in.filesBelow(specs, in.belongsToChange) {
		in.Spec = appendPart(in.Spec, capabilityOf(name, specs), in.read(name))
	}
	if proposal := in.find(folder, "proposal.md"); proposal != "" {
		section, err := testChangeSource(in.read(proposal))
		if err != nil {
			in.fail(fmt.Errorf("%s: %w", proposal, err))
		}
		if section != nil {
			in.Spec = appendPart(in.Spec, proposalPart, section)
		}
	}
}

// testChangeSource returns a document's test changes as they were typed, or nil.
func testChangeSource(source []byte) ([]byte, error) {
	doc, err := readMarkdown(source)
	if err != nil {
		return nil, err
	}
	section := testChangeSection(doc)
	if len(section) == 0 {
		return nil, nil
	}
	inSection := map[int]bool{}
	for _, l := range section {
		inSection[l.number] = true
	}
	typed := bytes.SplitAfter(source, []byte("\n"))
	out := []byte("## Test changes\n")
	copying, next := false, 0
	for _, l := range doc.lines {
		// Blank lines and fences are not among doc.lines; they go with the line before them.
		if copying {
			out = append(out, bytes.Join(typed[next:max(next, l.number-1)], nil)...)
		}
		if inSection[l.number] {
			out = append(out, typed[l.number-1]...)
		}
		copying = inSection[l.number] || opensTestChanges(l)
		next = l.number
	}
	if copying {
		out = append(out, bytes.Join(typed[next:], nil)...)
	}
	return out, nil
}
