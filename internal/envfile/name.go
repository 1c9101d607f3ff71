package envfile

import (
	"path"
	"slices"
	"strings"
)

// IsName reports whether a path, with slashes, is that of an env file. A template such as .env.example is none.
func IsName(file string) bool {
	if !strings.Contains(strings.ToLower(file), ".env") { // as with nearly all files
		return false
	}
	stem, suffix, found := strings.Cut(strings.ToLower(path.Base(file))+".", ".env.")
	if !found {
		stem, suffix, found = cutAtEnvPrefix(strings.ToLower(path.Base(file)))
	}
	if !found {
		return false
	}
	words := strings.FieldsFunc(stem+"."+suffix, func(r rune) bool { return strings.ContainsRune(".-_", r) })
	if slices.ContainsFunc(words, marksTemplate) {
		return false
	}
	return suffix == "" || len(words) == 0 || !isSourceExtension(words[len(words)-1])
}

// cutAtEnvPrefix recognises names such as .env-local, .env_prod and .env~.
func cutAtEnvPrefix(name string) (stem, suffix string, found bool) {
	suffix, found = strings.CutPrefix(name, ".env")
	return "", suffix, found && strings.IndexAny(suffix, "-_~") == 0
}

func marksTemplate(word string) bool {
	return slices.Contains([]string{"example", "examples", "sample", "template", "tmpl", "tpl", "j2", "dist", "schema"}, word)
}

func isSourceExtension(word string) bool {
	return slices.Contains([]string{
		"go", "py", "rb", "rs", "java", "kt", "cs", "c", "h", "cpp", "php", "swift",
		"js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "html", "md", "mdx", "rst",
	}, word)
}
