package code_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"flow/hygiene/code"
)

// programs exit 0 only if their functions work, and run every block of them.
var programs = []struct {
	path, build, run string
	functions        int
	source           string
}{
	{"a.go", "go build -o a a.go", "./a", 1, `package main
func fee(n int) (int, error) {
	switch { // by weight
	case n < 10: return 1, nil
	}
	return func() int { return n }(), nil
}
func main() { a, _ := fee(1); b, _ := fee(20); if a+b != 21 { panic("wrong") } }
`},
	{"a.py", "python3 -m py_compile a.py", "python3 a.py", 1, "def fee(n):\r\n\t'''Doc é.'''\r\n\tif n < 10: return 1\r\n" +
		"\tfor i in [n]:\r\n\t\treturn i\r\nassert fee(1) + fee(20) == 21\r\n"},
	{"a.js", "node --check a.js", "node a.js", 2, `const twice = (n) => n * 2
function fee(n) {
  'use strict'
  if (n < 10) return 1
  else switch (n) { case 20: return twice(n) }
}
process.exit(fee(1) + fee(20) === 41 ? 0 : 1)
`},
	{"a.rb", "ruby -c a.rb", "ruby a.rb", 2, `def twice(n) = n * 2
def fee(n)
  return 1 if n < 10
  [n].each { |i| n = i }
  if n == 20 then twice(n) else 3 end
end
exit(fee(1) + fee(20) + fee(30) == 44)
`},
	{"a.rs", "rustc -D warnings a.rs", "./a", 1, `fn fee(n: u32) -> Option<u32> {
    match n {
        0..=9 => Some(1),
        _ => { Some(n) }
    }
}
fn main() { assert_eq!((fee(1), fee(20)), (Some(1), Some(20))); }
`},
	{"A.java", "javac -J-XX:TieredStopAtLevel=1 A.java", "java -ea A", 1, `class A {
  static long fee(int n) { if (n < 10) return 1; return n; }
  public static void main(String[] args) { assert fee(1) + fee(20) == 21; }
}
`},
}

func TestMutantsBuildAndBreakTheProgram(t *testing.T) {
	for _, program := range programs {
		t.Run(program.path, func(t *testing.T) {
			if _, err := exec.LookPath(strings.Fields(program.build)[0]); err != nil {
				t.Skip(err)
			}
			dir := t.TempDir()
			shell := func(line string) error {
				command := exec.CommandContext(t.Context(), "sh", "-c", line)
				command.Dir = dir
				if output, err := command.CombinedOutput(); err != nil {
					return fmt.Errorf("%w: %s", err, output)
				}
				return nil
			}
			buildAndRun := func(source []byte) error {
				if err := os.WriteFile(filepath.Join(dir, program.path), source, 0o600); err != nil {
					t.Fatal(err)
				}
				if err := shell(program.build); err != nil {
					t.Fatalf("%v\n%s", err, source)
				}
				return shell(program.run)
			}
			if err := buildAndRun([]byte(program.source)); err != nil {
				t.Fatal(err)
			}
			functions := read(t, program.path, "", program.source).Functions
			if len(functions) != program.functions {
				t.Fatalf("got %d functions", len(functions))
			}
			for _, function := range functions {
				mutants := []code.Mutant{function.WrongResults(function.Blocks[0])[0]}
				for _, block := range function.Blocks[1:] {
					mutants = append(mutants, function.Trap(block))
				}
				for _, mutant := range mutants {
					if buildAndRun(mutant.Content()) == nil {
						t.Errorf("this still works:\n%s", mutant.Content())
					}
				}
			}
		})
	}
}
