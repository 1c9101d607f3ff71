package settings

import (
	"slices"
	"strings"

	"flow/hygiene/internal/strs"
)

// eslintImport is the key of a package that an ESLint config imports and uses.
const eslintImport = "eslint/imports"

// eslintImports notes the packages that a flat config draws on, since it has those in place of "extends".
func (r *reader) eslintImports(*node) {
	tokens := scan(r.Text)
	start := 0
	for i, t := range tokens {
		if t.is("import const let var") {
			start = i
		}
		isSource := t.quoted && i > 1 && (tokens[i-1].is("from") || tokens[i-2].is("require"))
		if isSource && usesAny(tokens[i+1:], tokens[start:i]) {
			r.entries = append(r.entries, entry{key: eslintImport, value: t.text, project: projectOf(r.home), at: r.at(t.line)})
		}
	}
}

// usesAny reports whether code mentions a name that an import binds.
func usesAny(code, statement []token) bool {
	const longestImport = 50
	return slices.ContainsFunc(statement[:min(len(statement), longestImport)], func(name token) bool {
		return name.isValue() && !name.is("import const let var from require as") && slices.ContainsFunc(code, func(t token) bool {
			owner, _, _ := strings.Cut(strings.TrimPrefix(t.text, "..."), ".")
			return !t.quoted && owner == name.text
		})
	})
}

// importsPreset reports whether a preset that ESLint used to extend now comes from an import.
func (c *comparison) importsPreset(old entry) bool {
	provides := func(e entry) bool {
		return e.key == eslintImport && e.project == old.project && presetFamily(e.value) == presetFamily(old.value)
	}
	return old.key == "eslint/extends" && slices.ContainsFunc(c.after.entries, provides) && !slices.ContainsFunc(c.before.entries, provides)
}

// importsOtherPreset reports whether a project's ESLint config now imports a package that it did not draw on in any way.
func (c *comparison) importsOtherPreset(project string) bool {
	return slices.ContainsFunc(c.after.entries, func(now entry) bool {
		isKnown := func(old entry) bool {
			return old.tool() == now.tool() && presetFamily(old.value) == presetFamily(now.value)
		}
		isPreset := now.key == eslintImport && !strs.Listed("eslint globals node path", presetFamily(now.value))
		return isPreset && now.project == project && !slices.ContainsFunc(c.before.entries, isKnown)
	})
}

// presetFamily gives a preset and its package one name: "plugin:vue/base" and "eslint-plugin-vue" are both "vue".
func presetFamily(name string) string {
	plain := strings.NewReplacer("plugin:", "", "eslint-config-", "", "eslint-plugin-", "", "@", "", ":", "/").Replace(name)
	family, _, _ := strings.Cut(plain, "/")
	return family
}
