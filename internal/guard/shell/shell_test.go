package shell

import (
	"os"
	"slices"
	"testing"
)

func inFolder(dir string) Shell {
	return Shell{Dir: dir, Lookup: func(string) (string, bool) { return "", false }, Worktree: func(string, string) string { return "" }}
}

func TestFilesAreFoundFromTheFolderOfEachCommand(t *testing.T) {
	dir := t.TempDir()
	got := inFolder(dir).Read(`(cd a && rm x); cd b | cat; mv "c d" e/ 2>&1; cd "$WHERE"; touch lost /f$N`).Files
	want := []Access{{Delete, dir + "/a/x", nil}, {Delete, dir + "/c d", nil}, {Write, dir + "/e//c d", nil}, {Write, "/f" + Unknown, nil}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestOnlyTheShellsOwnVariablesLast(t *testing.T) {
	got := inFolder(t.TempDir()).Read(`A=1 make; (B=2); C=3 | cat; sh -c 'D=4'; eval E=5`).Lasting.Values
	if len(got) != 1 || got["E"] != "5" {
		t.Errorf("got %v", got)
	}
}

func FuzzAnyLineIsReadWithoutAPanic(f *testing.F) {
	for _, line := range []string{
		"", "env", "env -S", "xargs -I", "sh -c", "git", "git checkout --", "flow exec", "cp", "find -exec ;", "popd", "a=(1 $(b)) c",
		"echo ${a:=b} ${a:?} $((1/0)) ${a[1]} {1..99999999}", "for ((;;)); do :; done", "f() { f; }; f", "cat <<E", "ls *(.) ${(f)a}", "@(a|b)", "declare -A a[1]",
	} {
		f.Add(line)
	}
	shell := inFolder(f.TempDir())
	f.Fuzz(func(t *testing.T, line string) {
		for _, access := range shell.Read(line).Files {
			if access.Path[0] != '/' {
				t.Errorf("%q is no full path", access.Path)
			}
		}
	})
}

func TestFindSearchesHereUnlessItIsGivenAFolder(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(dir+"/a.golden", nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, start := range []string{"find .", "find", "find -L ."} {
		got := inFolder(dir).Read(start + ` -name '*.golden' -delete`).Files
		if !slices.Contains(got, Access{Use: Delete, Path: dir + "/./a.golden"}) {
			t.Errorf("%s: got %v", start, got)
		}
	}
}
