package comments

import (
	"path"
	"slices"
	"strings"

	"flow/hygiene/internal/strs"
)

// delimiter opens a comment or a string. One with no close runs to the end of its line.
type delimiter struct {
	kind                                 Kind
	open, close                          string
	place                                place
	multiline, escapes, nests, character bool
}

// style is the delimiters of a family of languages. The first that fits wins.
type style struct {
	// names holds extensions and file names, apart by spaces.
	names      string
	delimiters []delimiter
	heredocs   bool
}

func toLineEnd(open string, at place) delimiter { return delimiter{open: open, place: at} }

func block(open, end string) delimiter { return delimiter{open: open, close: end, multiline: true} }

func quoted(mark string, at place) delimiter {
	return delimiter{kind: Literal, open: mark, close: mark, place: at, escapes: true}
}

func long(mark string) delimiter {
	return delimiter{kind: Literal, open: mark, close: mark, multiline: true, escapes: true}
}

func raw(open, end string) delimiter {
	return delimiter{kind: Literal, open: open, close: end, multiline: true}
}

func styles() []style {
	var (
		slashes, stars   = toLineEnd("//", anywhere), block("/*", "*/")
		hash, spacedHash = toLineEnd("#", anywhere), toLineEnd("#", afterSpace)
		dashes, markup   = toLineEnd("--", anywhere), block("<!--", "-->")
		double, single   = quoted(`"`, anywhere), quoted(`'`, anywhere)
		pattern          = quoted("/", operand)
		nestedStars      = delimiter{open: "/*", close: "*/", multiline: true, nests: true}
		character        = delimiter{kind: Literal, open: "'", close: "'", escapes: true, character: true}
		rubyBlock        = delimiter{open: "=begin", close: "\n=end", place: lineStart, multiline: true}
		perlManual       = delimiter{open: "=pod", close: "\n=cut", place: lineStart, multiline: true}
		perlHeading      = delimiter{open: "=head", close: "\n=cut", place: lineStart, multiline: true}
	)
	type all = []delimiter
	return []style{
		{names: ".go", delimiters: all{slashes, stars, double, single, raw("`", "`")}},
		{names: ".c .h .cc .cpp .cxx .hh .hpp .hxx .m .mm .cu .proto .sol .zig .d .glsl .jsonc .json5 go.mod", delimiters: all{slashes, stars, raw(`R"(`, `)"`), double, character}},
		{names: ".cs", delimiters: all{slashes, stars, raw(`"""`, `"""`), raw(`@"`, `"`), double, single}},
		{names: ".fs .fsx", delimiters: all{slashes, raw(`"""`, `"""`), double, character}},
		{names: ".java .groovy .gradle .dart jenkinsfile", delimiters: all{slashes, stars, long(`"""`), long("'''"), double, single}},
		{names: ".kt .kts .scala .sbt .swift", delimiters: all{slashes, nestedStars, raw(`"""`, `"""`), raw(`#"`, `"#`), double, character}},
		{names: ".rs", delimiters: all{slashes, nestedStars, raw(`r##"`, `"##`), raw(`r#"`, `"#`), {kind: Literal, open: `r"`, close: `"`, place: wordStart, multiline: true}, long(`"`), character}},
		{names: ".js .jsx .mjs .cjs .ts .tsx .mts .cts", delimiters: all{slashes, stars, double, single, long("`"), pattern}},
		{names: ".php", delimiters: all{slashes, stars, markup, toLineEnd("# ", anywhere), toLineEnd("#TODO", anywhere), double, single}, heredocs: true},
		{names: ".css", delimiters: all{stars, double, single}},
		{names: ".scss .sass .less", delimiters: all{toLineEnd("//", afterSpace), stars, double, single}},
		{names: ".py .pyi .pyx .bzl .bazel .star .toml .graphql .gql", delimiters: all{hash, long(`"""`), long("'''"), double, single}},
		{names: ".rb .rake .gemspec .cr gemfile rakefile", delimiters: all{hash, rubyBlock, double, single, pattern}, heredocs: true},
		{names: ".ex .exs .jl .r .nim .coffee .cmake cmakelists.txt", delimiters: all{hash, long(`"""`), double, single}},
		{names: ".pl .pm .t", delimiters: all{spacedHash, perlManual, perlHeading, double, single}, heredocs: true},
		{names: ".sh .bash .zsh .ksh .fish .bats", delimiters: all{spacedHash, long(`"`), raw("'", "'")}, heredocs: true},
		{names: ".ps1 .psm1", delimiters: all{block("<#", "#>"), spacedHash, double, single}},
		{names: ".yml .yaml .mk .cfg .conf .dockerfile makefile gnumakefile justfile dockerfile containerfile", delimiters: all{spacedHash, quoted(`"`, wordStart), quoted("'", wordStart)}},
		{names: ".ini .properties", delimiters: all{toLineEnd("#", lineStart), toLineEnd(";", lineStart)}},
		{names: ".tf .hcl .nix", delimiters: all{hash, toLineEnd("//", afterSpace), stars, double}, heredocs: true},
		{names: ".sql", delimiters: all{dashes, stars, raw("'", "'"), double}},
		{names: ".lua", delimiters: all{block("--[[", "]]"), dashes, raw("[[", "]]"), double, single}},
		{names: ".hs .elm", delimiters: all{block("{-", "-}"), dashes, double, character}},
		{names: ".ml .mli", delimiters: all{block("(*", "*)"), double, character}},
		{names: ".erl .hrl", delimiters: all{toLineEnd("%", anywhere), double, single}},
		{names: ".clj .cljs .cljc .el .lisp .scm", delimiters: all{toLineEnd(";", anywhere), long(`"`)}},
		{names: ".xml .xaml .csproj", delimiters: all{markup, raw("<![CDATA[", "]]>")}},
		{names: ".html .htm .vue .svelte .astro .erb .j2 .jinja .twig .hbs .tmpl .gohtml", delimiters: all{
			markup, block("<%#", "%>"), block("{# ", "#}"), block("{{!", "}}"), block("{{/*", "*/}}"),
			toLineEnd("//", afterSpace), {open: "/*", close: "*/", place: afterSpace, multiline: true},
			quoted(`"`, wordStart), quoted("'", wordStart),
		}},
	}
}

// IsSource reports whether a file's name is that of a language whose comments are known.
func IsSource(name string) bool { return len(styleOf(name, "").delimiters) > 0 }

// styleOf returns a style without delimiters for prose, data and unknown files.
func styleOf(name, source string) style {
	base := strings.ToLower(path.Base(name))
	keys := []string{base, path.Ext(base)}
	if strings.HasPrefix(base, "dockerfile.") && keys[1] != ".md" {
		keys = append(keys, "dockerfile")
	}
	if shebang, _, _ := strings.Cut(source, "\n"); strings.HasPrefix(shebang, "#!") {
		for _, interpreter := range [][2]string{{"python", ".py"}, {"node", ".js"}, {"ruby", ".rb"}, {"perl", ".pl"}, {"sh", ".sh"}} {
			if strings.Contains(shebang, interpreter[0]) {
				keys = append(keys, interpreter[1])
			}
		}
	}
	all := styles()
	for _, key := range keys {
		if at := slices.IndexFunc(all, func(s style) bool { return strs.Listed(s.names, key) }); at >= 0 {
			return all[at]
		}
	}
	return style{}
}
