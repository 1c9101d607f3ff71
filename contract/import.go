package contract

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"flow/internal/text"
)

// Bundle is a feature's documents as UTF-8. Design and Tasks are nil when it has none.
type Bundle struct {
	Spec, Design, Tasks []byte
}

// Import reads a spec file, or a feature folder of OpenSpec, Spec Kit or Kiro.
// Whether the spec is sound is for ParseSpec to say.
func Import(files fs.FS, name string) (*Bundle, error) {
	name = path.Clean(name)
	info, err := fs.Stat(files, name)
	if err != nil {
		return nil, err
	}
	in := &importer{files: files}
	if info.IsDir() {
		in.readFolder(name)
	} else {
		in.Spec = in.read(name)
		if isSpecName(path.Base(name)) {
			in.readCompanions(path.Dir(name))
		}
	}
	if in.err != nil {
		return nil, in.err
	}
	return &in.Bundle, nil
}

func isSpecName(name string) bool {
	return strings.EqualFold(name, "spec.md") || strings.EqualFold(name, "requirements.md")
}

// isSpecPath leaves out the checklist that Spec Kit keeps under the name of a Kiro spec.
func isSpecPath(name string) bool {
	return isSpecName(path.Base(name)) && !strings.HasSuffix(strings.ToLower(name), "checklists/requirements.md")
}

func (in *importer) readFolder(folder string) {
	own := slices.DeleteFunc([]string{in.find(folder, "spec.md"), in.find(folder, "requirements.md")},
		func(name string) bool { return name == "" })
	specs := in.find(folder, "specs")
	switch {
	case len(own) > 1:
		in.fail(fmt.Errorf("the folder holds both %s and %s; name the file to import", own[0], own[1]))
	case specs != "" && in.isChange(folder, specs):
		in.readChange(folder, specs, own)
	case len(own) == 1:
		in.Spec = in.read(own[0])
	default:
		in.fail(noFeature(in.filesBelow(folder, isSpecPath)))
	}
	in.readCompanions(folder)
}

func noFeature(found []string) error {
	if len(found) == 0 {
		return refuse(Problem{Message: "the folder holds no spec.md, requirements.md or specs/*/spec.md; name a feature's folder or its spec file"})
	}
	return fmt.Errorf("the folder is not one feature: it holds %s; name one of them, or its folder", text.List(found))
}

func (in *importer) readCompanions(folder string) {
	for _, candidate := range []string{"design.md", "plan.md"} {
		if name := in.find(folder, candidate); name != "" {
			if in.Design != nil {
				in.Design = append(in.Design, "\n\n"...)
			}
			in.Design = append(in.Design, in.read(name)...)
		}
	}
	if name := in.find(folder, "tasks.md"); name != "" {
		in.Tasks = in.read(name)
	}
}
