package shell

import (
	"slices"
	"strings"
)

// fileProgram says what a program does to the files in its operands.
type fileProgram struct {
	names  string
	use    Use
	valued string // its flags that take a value

	// Its first operand is no file, unless one of these flags stands in for it.
	firstUnless string
	inPlace     string // its flags that turn reading into writing
	outputs     string // its flags whose value it writes
	silent      string // its flags that keep what it reads from being shown

	walks func(Options) bool // whether it reads all that is under a folder; nil if it never does
}

// The searchers share most of their flags.
const (
	searchPatterns = "-e -f --regexp --file --files"
	searchValued   = "-e -f -m -A -B -C -g -t --regexp --file --include --exclude --exclude-dir --glob --type --type-not " +
		"--max-count --max-depth --context --after-context --before-context"
	searchSilent = "-q -c -l --quiet --count --files --files-with-matches --files-without-match"
)

func isRecursive(o Options) bool {
	return o.Has("-r", "-R", "--recursive", "--dereference-recursive") || slices.Contains(o.Values("--directories"), "recurse")
}

// isUnrestricted reports whether ripgrep is told to search both hidden and ignored files.
func isUnrestricted(o Options) bool {
	level := len(o.Values("-u", "--unrestricted"))
	return level > 1 || (level > 0 || o.HasPrefix("--no-ignore")) && o.Has("-.", "--hidden")
}

// exclusions returns the globs that a program is told to leave out.
func exclusions(o Options) []string {
	globs := o.Values("--exclude-dir", "--exclude", "-x")
	for _, glob := range o.Values("-g", "--glob") {
		if excluded, found := strings.CutPrefix(glob, "!"); found {
			globs = append(globs, excluded)
		}
	}
	return globs
}

var filePrograms = []fileProgram{
	{names: "rm rmdir unlink", use: Delete},
	{names: "tee sponge", use: Write},
	{names: "shred truncate", use: Write, valued: "-s -n -r --size --reference"},
	{names: "touch", use: Write, valued: "-d -r -t --date --reference"},
	{names: "mkdir", use: MakeFolder, valued: "-m --mode"},
	{names: "chown chgrp", use: Write, firstUnless: "--reference"},
	{names: "cat tac nl less more bat strings xxd od hexdump base32 cmp comm paste uniq column fold rev source . vi vim view nano"},
	{names: "head tail", valued: "-n -c --lines --bytes"},
	{names: "cut", valued: "-b -c -d -f"},
	{names: "sort base64", valued: "-k -t -w -o --output", outputs: "-o --output"},
	{names: "diff", valued: "-x --exclude", walks: isRecursive},
	{names: "grep egrep fgrep", firstUnless: searchPatterns, valued: searchValued, silent: searchSilent, walks: isRecursive},
	{names: "rg", firstUnless: searchPatterns, valued: searchValued, silent: searchSilent, walks: isUnrestricted},
	{names: "ag", firstUnless: searchPatterns, valued: searchValued, silent: searchSilent, walks: func(o Options) bool { return o.Has("-u") }},
	{names: "awk gawk", valued: "-F -v -f -i", firstUnless: "-f", inPlace: "-i"},
	{names: "jq yq", valued: "--indent", firstUnless: "-f", inPlace: "-i --inplace"},
	{names: "gofmt goimports gofumpt prettier", valued: "-r --config --ignore-path", inPlace: "-w --write"},
	{names: "sed gsed", valued: "-e -f -i? --expression --file", firstUnless: "-e -f --expression --file", inPlace: "-i --in-place"},
	{names: "perl ruby", valued: "-e -E -I -M -i?", firstUnless: "-e -E", inPlace: "-i"},
}

func (c command) useFiles(program string, args []string) {
	switch program {
	case "cp", "mv", "ln", "install":
		c.transfer(program, Parse(args, "-t -S -m -o -g --target-directory --suffix --mode --owner --group"))
	case "rsync":
		if o := Parse(args, "-e -f --exclude --include --filter"); !o.Has("-n", "--dry-run") && !strings.Contains(strings.Join(o.Operands, ""), ":") {
			c.transfer(program, Options{Operands: contentsOf(o.Operands)})
		}
	case "tar":
		c.tar(args)
	case "apply_patch":
		c.use(Write, PatchedFiles(at(args, 0)+"\n"+c.process.Stdin)...)
	case "patch":
		if o := Parse(args, "-p -i -d -o -r -F"); !o.Has("--dry-run", "-o", "-d") {
			c.use(Write, o.Operand(0))
		}
	case "jq", "yq":
		args = fromFilter(args)
	case "chmod":
		c.chmod(args)
	case "dd":
		for _, arg := range args {
			if key, file, _ := strings.Cut(arg, "="); key == "if" {
				c.use(Read, file)
			} else if key == "of" {
				c.use(Write, file)
			}
		}
	case "curl":
		o := Parse(args, "-o -H -d -F -T -X -u --output --data --data-binary --form --upload-file")
		c.use(Write, o.Values("-o", "--output")...)
		c.use(Read, o.Values("-T", "--upload-file")...)
		for _, value := range o.Values("-d", "-F", "--data", "--data-binary", "--form") {
			if name, file, _ := strings.Cut(value, "@"); name == "" || strings.HasSuffix(name, "=") {
				c.use(Read, file)
			}
		}
	case "wget":
		c.use(Write, Parse(args, "-O --output-document").Values("-O", "--output-document")...)
	}
	for _, known := range filePrograms {
		if slices.Contains(strings.Fields(known.names), program) {
			known.apply(c, Parse(args, known.valued))
		}
	}
}

func (f fileProgram) apply(c command, o Options) {
	files, use := o.Operands, f.use
	if o.Has(strings.Fields(f.inPlace)...) {
		use = Write
		if len(files) > 0 && files[0] == "" { // BSD's sed -i ''
			files = files[1:]
		}
	}
	if f.firstUnless != "" && !o.Has(strings.Fields(f.firstUnless)...) {
		files = after(files, 1)
	}
	if !o.Has(strings.Fields(f.silent)...) {
		c.use(use, files...)
	}
	if f.walks != nil && f.walks(o) {
		c.walk(files, exclusions(o))
	}
	c.use(Write, o.Values(strings.Fields(f.outputs)...)...)
}

// tar reads the folders that it archives. Its first flags need no dash.
func (c command) tar(args []string) {
	if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
		args = append([]string{"-" + args[0]}, args[1:]...)
	}
	if o := Parse(args, "-f -C --file --directory --exclude"); o.Has("-c", "--create") && len(o.Operands) > 0 {
		c.process.Enter(o.Values("-C", "--directory")...)
		c.walk(o.Operands, exclusions(o))
	}
}

// fromFilter drops what would be taken for the filter of jq or yq: a verb, and variables.
func fromFilter(args []string) (kept []string) {
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--arg" || arg == "--argjson":
			i += 2
		case i > 0 || !slices.Contains([]string{"e", "eval", "ea", "eval-all"}, arg):
			kept = append(kept, arg)
		}
	}
	return kept
}

// chmod's mode may look like a flag, as -x does.
func (c command) chmod(args []string) {
	o := Parse(args, "")
	if o.Has("-r", "-w", "-x", "--reference") {
		c.use(Write, o.Operands...)
	} else {
		c.use(Write, after(o.Operands, 1)...)
	}
}

// PatchedFiles returns the files that a patch for apply_patch names.
func PatchedFiles(patch string) (files []string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"} {
			if file, found := strings.CutPrefix(strings.TrimSpace(line), header); found {
				files = append(files, strings.TrimSpace(file))
			}
		}
	}
	return files
}
