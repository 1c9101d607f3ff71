package shell

import sh "flow/internal/shell"

// Options is a program's arguments, sorted the way getopt does it.
type Options = sh.Options

// Parse sorts a program's arguments. valued names, with spaces between, the flags that take a value.
func Parse(args []string, valued string) Options { return sh.ParseOptions(args, valued) }

// at returns one of the words, or "" if there are too few.
func at(words []string, index int) string { return Options{Operands: words}.Operand(index) }

// after returns the words that follow the first count.
func after(words []string, count int) []string { return words[min(count, len(words)):] }
