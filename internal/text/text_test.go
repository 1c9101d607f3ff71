package text

import (
	"errors"
	"os/exec"
	"strings"
	"testing"
)

func TestDecode(t *testing.T) {
	for name, saved := range map[string]string{
		"BOM and CRLF": "\uFEFFab\r\né\r\n",
		"CR":           "ab\ré\r",
		"UTF-16LE":     "\xFF\xFEa\x00b\x00\n\x00\xE9\x00\n\x00",
		"UTF-16BE":     "\xFE\xFF\x00a\x00b\x00\n\x00\xE9\x00\n",
	} {
		if got, err := Decode([]byte(saved)); err != nil || string(got) != "ab\né\n" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for saved, line := range map[string]int{"ab\n\xE9\n": 2, "\uFEFFab\n\xE9\n": 2, "a\x00b\x00\n\x00": 1} {
		_, err := Decode([]byte(saved))
		if bad, ok := errors.AsType[*EncodingError](err); !ok || bad.Line != line {
			t.Errorf("%q: got %v", saved, err)
		}
	}
}

func TestConvert(t *testing.T) {
	for _, test := range []struct{ name, saved, want string }{
		{"windows-1250", "B\xB3\xB9d", "Błąd"},
		{"CP1254", "\xFDl\xFDk", "ılık"},
		{"cp850", "caf\x82", "café"},
		{"shift_jis", "\x88\xEA", "一"},
		{"utf-16le", "a\x00\xE9\x00", "aé"},
		{"windows-1250", "\uFEFFé", "é"},
		{"utf-8", "a\n\xE9", "line 2 is not utf-8 text"},
		{"polish", "a", `there is no encoding named "polish"`},
		{"utf-7", "a", `there is no encoding named "utf-7"`},
	} {
		got, err := Convert([]byte(test.saved), test.name)
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != test.want {
			t.Errorf("%q as %s: got %q, want %q", test.saved, test.name, got, test.want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = "a\x1b[2J\u009b\u202e\r\n\tb <&>"
	encoded, err := JSON(hostile, "")
	if err != nil {
		t.Fatal(err)
	}
	for got, want := range map[string]string{
		Block(hostile):         `a\x1b[2J\u009b\u202e` + "\n\tb <&>",
		Line(hostile):          `a\x1b[2J\u009b\u202e b <&>`,
		string(encoded):        `"a\u001b[2J\u009b\u202e\r\n\tb <&>"` + "\n",
		Fence("```\n````go"):   "`````\n```\n````go\n`````",
		Indent("a\n\nb", "> "): "> a\n>\n> b",
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestShellWordSurvivesAShell(t *testing.T) {
	for _, word := range []string{"", "plain", "two words", `it's "$HOME" \ *`, "`id`;\n#", "~", "a=b"} {
		got, err := exec.Command("sh", "-c", "printf '[%s]' "+ShellWord(word)).Output()
		if err != nil || string(got) != "["+word+"]" {
			t.Errorf("%q came back as %q, %v", word, got, err)
		}
	}
}

func TestNearest(t *testing.T) {
	candidates := strings.Fields("verify review resume")
	if got, plausible := Nearest("VERFY", candidates); got != "verify" || !plausible {
		t.Errorf("got %q, %v", got, plausible)
	}
	if _, plausible := Nearest("deploy", candidates); plausible {
		t.Error("deploy passes for a slip")
	}
}

func TestCodeCannotBeClosed(t *testing.T) {
	for line, want := range map[string]string{"a\nb": "`a b`", "": "`  `", "`a`": "`` `a` ``", "a```b`": "```` a```b` ````"} {
		if got := Code(line); got != want {
			t.Errorf("Code(%q) = %q, want %q", line, got, want)
		}
	}
}

func TestAFenceOutgrowsAHugeRunOfBackticks(t *testing.T) {
	run := strings.Repeat("`", MaxDocument)
	if Fence(run) != run+"`\n"+run+"\n"+run+"`" {
		t.Error("the fence is not one backtick longer than the run")
	}
}
