package hygiene

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"flow/internal/redact"
)

// These are made up, and joined here so that no scanner takes this file for a leak.
const (
	madeUpToken  = "gh" + "p_" + "Zq8Lm3Vt7Rk2Wn9Xc4" + "Bj6Hd1Fs5Gy0PaUeTo"
	madeUpOpaque = "q8Lm3Vt7Rk" + "2Wn9Xc4Bj6Hd"
	madeUpBody   = "MIIEvQ8Lm3Vt7Rk2Wn9Xc4Bj6Hd1Fs5G" + "y0PaUeTo+q7/Zr4Nw2Kx9Jb5Cv1Dh8Mg"
)

func pemKey(body string) string {
	return "-----BEGIN RSA PRIV" + "ATE KEY-----\n" + body + "\n-----END RSA PRIV" + "ATE KEY-----\n"
}

// webToken returns a line with a JSON Web Token that has the given claims and a made-up signature.
func webToken(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	return encode([]byte(`{"alg":"HS256"}`)) + "." + encode([]byte(claims)) + "." + madeUpOpaque + "\n"
}

func newFile(path, content string) File { return File{After: regular(path, content)} }

// findingsOf returns one rule's findings, and their places as "path:line ...".
func findingsOf(name RuleName, diff Diff, task *Task) (findings []Finding, places string) {
	for _, finding := range Check(diff, Options{Task: task}).Findings {
		if finding.Rule == name {
			findings = append(findings, finding)
			places += fmt.Sprintf(" %s:%d", finding.Path, finding.Line)
		}
	}
	return findings, strings.TrimSpace(places)
}

func TestSecretsInTheTree(t *testing.T) {
	key := pemKey(madeUpBody + "\n" + madeUpBody)
	for name, test := range map[string]struct {
		files []File
		want  string
	}{
		"token, once":       {[]File{newFile("a.go", "\ntoken := \""+madeUpToken+"\"\n")}, "a.go:2"},
		"generic":           {[]File{newFile("a.py", "DB_PASSWORD = '"+madeUpOpaque+"'\r\n")}, "a.py:1"},
		"unquoted":          {[]File{newFile("a.yml", "api_key: "+madeUpOpaque)}, "a.yml:1"},
		"on the next line":  {[]File{newFile("a.js", "const apiKey =\n  '"+madeUpOpaque+"';\n")}, "a.js:2"},
		"aws":               {[]File{newFile("a.txt", "AK"+"IA"+"Q7RT2WN5XC4BJ6HD\n")}, "a.txt:1"},
		"allow comment":     {[]File{newFile("a.sh", "T="+madeUpToken+" # gitleaks:allow\n"), newFile(".gitleaksignore", "a.sh:github-pat:1\n")}, "a.sh:1"},
		"in its config":     {[]File{newFile(".gitleaks.toml", "secret = '"+madeUpOpaque+"'\n")}, ".gitleaks.toml:1"},
		"token in lockfile": {[]File{newFile("yarn.lock", "https://"+madeUpToken+"@host/x\n")}, "yarn.lock:1"},
		"private key":       {[]File{newFile("id", key)}, "id:1"},
		"after placeholder": {[]File{newFile("id", pemKey("...")+key)}, "id:4"},
		"key's body only":   {[]File{{regular("id", key), regular("id", strings.ReplaceAll(key, "Lm3", "Yu6"))}}, "id:1"},
		"key store":         {[]File{newFile("a.p12", "\x30\x00")}, "a.p12:0"},
		"moved":             {[]File{{Before: regular("a", madeUpToken+"\n"+key)}, newFile("b", "t="+madeUpToken+"\n"+strings.ReplaceAll(key, "\n", "\n  "))}, ""},
		"already there":     {[]File{{regular("a", key), regular("a", key+"more\n")}}, ""},
		"placeholders": {[]File{newFile("a.md", "gh"+"p_"+strings.Repeat("x", 36)+"\nAK"+"IAIOSFODNN7EXAMPLE\ntoken = ${API_TOKEN}\n"+
			"key = 'sk_"+"test_fake4eC39HqLyjW'\nsecret = 'zq1234567890wk'\n"+pemKey(strings.Repeat("your key here ", 9)))}, ""},
		"digests": {[]File{newFile("a.py", "token_hash = '"+madeUpOpaque+"'\n"), newFile("Cargo.lock", "key = \""+madeUpOpaque+"\"\n")}, ""},
		"nonces": {[]File{
			newFile("a.go", "h.Set(\"Sec-WebSocket-Key\", \""+madeUpOpaque+"\")\nkey := \"dGhlIHNhbXBsZSBub25jZQ==\"\n"),
			newFile("a.py", "HTTP_SEC_WEBSOCKET_KEY = '"+madeUpOpaque+"'\nauth_nonce = '"+madeUpOpaque+"'\n"),
		}, ""},
		"sample web tokens": {[]File{newFile("a.md", webToken(`{"data":"test"}`)+webToken(`{"sub":"1234567890","name":"John Doe","iat":1516239022}`)+
			"token = 'WyJIUzI1"+"NiJd.e30K'\n")}, ""},
		"web tokens that grant something": {[]File{newFile("a.md", webToken(`{"sub":"test","admin":true}`)+webToken(`{"user":"tester"}`)+
			webToken(`{"iat":1516239022}`))}, "a.md:1 a.md:2 a.md:3"},
		"public key's fingerprint": {[]File{newFile("a.xml", `<trusted-key id="`+madeUpHex+`"/>`), newFile("Dockerfile", "ENV GPG_KEY="+madeUpHex+"\n")}, ""},
		"key shaped like one":      {[]File{newFile("a.py", "API_KEY = '"+madeUpHex+"'\n")}, "a.py:1"},
		"PGP key of another shape": {[]File{newFile("a.py", "GPG_KEY = '"+madeUpOpaque+"'\n")}, "a.py:1"},
		"key that signs nonces":    {[]File{newFile("a.py", "NONCE_KEY = '"+madeUpOpaque+"'\n")}, "a.py:1"},
		"token named a nonce":      {[]File{newFile("a.py", "nonce = '"+madeUpToken+"'\n")}, "a.py:1"},
		"code":                     {[]File{newFile("a.js", "key = x509.mkPKCS8Wrp;\n")}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			findings, got := findingsOf("secret", Diff{Files: test.files}, nil)
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if printed, _ := json.Marshal(findings); strings.Contains(string(printed), "Vt7Rk") {
				t.Errorf("the value is shown: %s", printed)
			}
		})
	}
}

func TestHistoryIsReportedOnce(t *testing.T) {
	first, second := regular(".env", "A="+madeUpToken+"\n"), regular(".env", "B=1\nC="+madeUpToken+"\n")
	commits := []Commit{{ID: "aaaaaaaaaa", Files: []File{{After: first}}}, {ID: "bbbbbbbbbb", Files: []File{{first, second}}}}
	kept := Diff{Files: []File{{After: second}}, Commits: commits}
	removed := Diff{Commits: append(commits[:2:2], Commit{ID: "cccccccccc", Files: []File{{Before: second}}})}
	for _, name := range []RuleName{"secret", "env-file"} {
		if findings, _ := findingsOf(name, kept, nil); len(findings) != 1 || strings.Contains(findings[0].Message, "aaaaaaa") {
			t.Errorf("%s, still in the tree: %+v", name, findings)
		}
		if findings, _ := findingsOf(name, removed, nil); len(findings) != 1 || !strings.Contains(findings[0].Message, "aaaaaaa") {
			t.Errorf("%s, removed later: %+v", name, findings)
		}
	}
}

func TestSecretsInLargeFiles(t *testing.T) {
	large := func(content string) *Version {
		version := &Version{Path: "dump.sql", Size: MaxFileSize + 1}
		if err := version.Sift(strings.NewReader(content)); err != nil {
			t.Fatal(err)
		}
		return version
	}
	rows := strings.Repeat("row number nine\n", 1<<16-1) // a line short of the first chunk's end
	leaking := large(rows + "('" + madeUpToken + "')\n" + rows + pemKey(madeUpBody+"\n"+madeUpBody))
	for name, test := range map[string]struct {
		file File
		want string
	}{
		"added":         {File{After: leaking}, "dump.sql:65536 dump.sql:131072"},
		"already there": {File{leaking, large(madeUpToken + "\n")}, ""},
		"on one line":   {File{After: large(strings.Repeat("0,", 1<<20) + madeUpToken + ",0")}, "dump.sql:1"},
		"binary":        {File{After: large(strings.Repeat("\x00", 100) + madeUpToken)}, ""},
	} {
		if _, got := findingsOf("secret", Diff{Files: []File{test.file}}, nil); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestASecretInACommitMessage(t *testing.T) {
	commits := []Commit{{ID: "aaaaaaaaaa", Message: "Retry\n\nI tried " + madeUpToken + ".\n"}, {ID: "bbbbbbbbbb", Message: "Rotate the API key"}}
	findings, _ := findingsOf("secret", Diff{Commits: commits}, nil)
	if len(findings) != 1 || findings[0].Message != "the message of commit aaaaaaa holds a secret (github-pat)" {
		t.Errorf("got %+v", findings)
	}
}

func TestMaskSecrets(t *testing.T) {
	c := readChange(Diff{Files: []File{newFile("a.py", pemKey(madeUpBody+"\nQw==")+"secret = '"+madeUpOpaque+"'\nassert x == '"+madeUpOpaque+"'\n")}}, nil)
	c.redactor = redact.New(nil)
	for line, want := range map[string]string{
		"f('" + madeUpToken + "', '" + madeUpToken + "')": "f('[redacted]', '[redacted]')",
		"assert x == '" + madeUpOpaque + "'":              "assert x == '[redacted]'",
		madeUpBody:                                        "[redacted]",
		"Qw==":                                            "[redacted]",
		"connect('mysql://app:swordfish@db')":             "connect('mysql://app:[redacted]@db')",
		"key = tokens[0]":                                 "key = tokens[0]",
		"":                                                "",
	} {
		if got := c.maskSecrets("a.py", line); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestMessagesHoldNoSecret(t *testing.T) {
	const check = "#!/bin/sh -e\ngo test ./..."
	for name, file := range map[RuleName]File{
		"test-config":  {regular("ci.sh", check+"\n"), regular("ci.sh", check+" || notify "+madeUpToken+"\n")},
		"test-focused": newFile("a.test.js", "it.only('accepts "+madeUpToken+"', () => { expect(f()).toBe(1) })\n"),
	} {
		findings, _ := findingsOf(name, Diff{Files: []File{file}}, nil)
		printed, _ := json.Marshal(findings)
		if len(findings) != 1 || !strings.Contains(findings[0].Message, "[redacted]") || strings.Contains(string(printed), "Vt7Rk") {
			t.Errorf("%s: %s", name, printed)
		}
	}
}

func BenchmarkSecrets(b *testing.B) {
	var diff Diff
	for i := range 20 {
		const code = "func (s *Store) Get(key string) (Token, error) {\n\ttoken, ok := s.tokens[key]\n\tif !ok {\n\t\treturn Token{}, errMissing\n\t}\n\treturn token, nil\n}\n\n"
		diff.Files = append(diff.Files, newFile(fmt.Sprintf("f%d.go", i), strings.Repeat(code, 12)))
	}
	for b.Loop() {
		checkSecrets(&change{Diff: diff})
	}
}

// madeUpHex has the shape of an OpenPGP fingerprint.
const madeUpHex = "7C91E04B5A3FD8620B7E" + "49C1F35A8D026E9B74C3"

func TestAVariablesValueInACommitMessage(t *testing.T) {
	diff := Diff{Commits: []Commit{{ID: "aaaaaaaaaa", Message: "It works with " + madeUpOpaque}}}
	findings := Check(diff, Options{Redactor: redact.New([]string{"API_TOKEN=" + madeUpOpaque})}).Findings
	if len(findings) != 1 || !strings.HasSuffix(findings[0].Message, "holds a secret (the value of API_TOKEN)") {
		t.Errorf("the findings are %+v", findings)
	}
}
