package stack

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"flow/internal/envfile"
	"flow/internal/proc"
)

// Source is the Compose files of one checkout.
type Source struct {
	Dir     string   // the checkout
	Files   []string // full paths, in the order in which they merge
	EnvFile string   // empty for the .env that Compose finds by itself
}

// Search is where to look for a Source.
type Search struct {
	Dir   string
	Main  string   // the main checkout
	Files []string // from the config, with slashes
	Env   proc.Env
	// IsPrivate reports whether git does not hold a file of the main checkout.
	// Such an override or .env applies to every checkout that lacks its own.
	IsPrivate func(name string) bool
}

var (
	defaultNames  = []string{"compose.yaml", "compose.yml", "docker-compose.yml", "docker-compose.yaml"}
	overrideNames = []string{"compose.override.yml", "compose.override.yaml", "docker-compose.override.yml", "docker-compose.override.yaml"}
)

// Locate follows Compose's own rules, except that it never leaves the checkout
// for a folder above. It returns nil if there is no Compose file.
func (s Search) Locate() *Source {
	source := &Source{Dir: s.Dir}
	names := s.Files
	if len(names) == 0 {
		names = s.listed()
	}
	for i, name := range names {
		// Paths in the files are taken from the first one's folder, which must be this checkout's.
		path := filepath.Join(s.Dir, name)
		if i > 0 {
			path = cmp.Or(s.find(name), path)
		}
		source.Files = append(source.Files, path)
	}
	if len(names) == 0 {
		for _, name := range defaultNames {
			if path := filepath.Join(s.Dir, name); isFile(path) {
				source.Files = append([]string{path}, s.firstOf(overrideNames)...)
				break
			}
		}
	}
	if len(source.Files) == 0 {
		return nil
	}
	if !isFile(source.Files[0]) && len(s.Files) == 0 { // COMPOSE_FILE is another project's
		return nil
	}
	folder, _ := filepath.Rel(s.Dir, filepath.Dir(source.Files[0])) // one was joined to the other
	if envFile := s.find(filepath.Join(folder, ".env")); envFile != filepath.Join(s.Dir, folder, ".env") {
		source.EnvFile = envFile
	}
	return source
}

// listed returns the files in COMPOSE_FILE, with those of the main checkout as relative paths.
func (s Search) listed() (names []string) {
	env := append(proc.Env(envfile.Read(s.find(".env"))), s.Env...)
	separator := cmp.Or(env.Get("COMPOSE_PATH_SEPARATOR"), string(filepath.ListSeparator))
	for name := range strings.SplitSeq(env.Get("COMPOSE_FILE"), separator) {
		if inside, err := filepath.Rel(s.Main, name); err == nil && filepath.IsLocal(inside) {
			name = inside
		}
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (s Search) firstOf(names []string) []string {
	for _, name := range names {
		if path := s.find(name); path != "" {
			return []string{path}
		}
	}
	return nil
}

// find returns the full path of a file, or "".
func (s Search) find(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	if path := filepath.Join(s.Dir, name); isFile(path) {
		return path
	}
	if path := filepath.Join(s.Main, name); isFile(path) && s.IsPrivate(filepath.ToSlash(filepath.Clean(name))) {
		return path
	}
	return ""
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
