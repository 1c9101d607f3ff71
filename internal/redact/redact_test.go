package redact

import (
	"slices"
	"strings"
	"testing"
)

// fake builds a token at run time, so that no scanner finds one in this file.
func fake(prefix string, length int) string {
	return prefix + strings.Repeat("Zq8Lm3Vt7Rk2Wn9Xc4"+"Bj6Hd1Fs5Gy0PaUeTo", length)[:length]
}

// expectHidden checks a text in which «» surround what must go.
func expectHidden(t *testing.T, hide func(string) string, marked string) {
	t.Helper()
	var input, want strings.Builder
	for piece := range strings.SplitSeq(marked, "»") {
		kept, secret, hidden := strings.Cut(piece, "«")
		input.WriteString(kept + secret)
		want.WriteString(kept)
		if hidden {
			want.WriteString(mask)
		}
	}
	got := hide(input.String())
	if got != want.String() {
		t.Errorf("\n got %q\nwant %q", got, want.String())
	}
	if again := hide(got); again != got {
		t.Errorf("a second pass turns %q into %q", got, again)
	}
}

func TestEnvironment(t *testing.T) {
	r := New([]string{
		"A_TOKEN=abcdefgh", "B_TOKEN=efghijkl", "DB_PASS=p@ss w=rd", "SHORT_TOKEN=true", "NO_EQUALS",
		"APP_SECRET=the first long line\nthe second long line\n", "AWS_SECRET_ACCESS_KEY=/slash/first",
		"PWD=/srv/app", "SSH_AUTH_SOCK=/srv/agent", "TOKEN_FILE=secret.txt", "TLS_KEY=/srv/tls/key.pem",
	})
	for _, marked := range []string{
		"got «abcdefgh», twice «abcdefgh»",
		"overlap «abcdefghijkl».",
		"«p@ss w=rd» ?q=«p%40ss+w%3Drd»",
		"> «the first long line»\n> «the second long line»",
		"«/slash/first»",
		"true /srv/app /srv/agent secret.txt /srv/tls/key.pem",
	} {
		expectHidden(t, r.Text, marked)
	}
}

func TestAssignmentsAndHeaders(t *testing.T) {
	for _, marked := range []string{
		"postgres://app:«hun@ter»@db:5432/x redis://:«pw»@cache",
		"Authorization: Basic «dXNlcjpwdw==»\r\nAccept: */*",
		`{"Authorization": "Bearer «abc»"}`,
		"map[Authorization:[Bearer «abc»]]",
		"authorization: «" + fake("", 16) + "»",
		"sent bearer «" + fake("", 12) + "» to it",
		"?user=a&password=«x»&next=1",
		"DB_PASS=«x» PGPASSWORD='«a b»' --api-key=«k» run",
		`{"password": "«a\"b»", "user": "a"}`,
		`"{\"token\":\"«abc»\"}"`,
		"db:\n  password: «swordfish»\n",
		`apiKey := "«swordfish»"`,
		"using secret: «hunter2» now",
		"login --password «hunter2» --verbose",
		`password="«cut off»`,
	} {
		expectHidden(t, New(nil).Output, marked)
	}
}

func TestTokenShapes(t *testing.T) {
	const hex = "9f3b7c1e5a2d8046" + "b1c9e7f3a5d20864"
	for _, token := range []string{
		fake("gh"+"p_", 36), fake("gh"+"p_", 40), fake("github"+"_pat_", 82), fake("glp"+"at-", 20), fake("np"+"m_", 36),
		"AK" + "IAQ7RT2WN5XC4BJ6HD", fake("xo"+"xb-1829473650-9182736450-", 24), fake("sk"+"_live_", 24),
		fake("s"+"k-", 20) + fake("T3Bl"+"bkFJ", 20), fake("sk"+"-ant-api03-", 93) + "AA", fake("AI"+"za", 35),
		fake("ey"+"J", 20) + fake(".ey"+"J", 20) + fake(".", 30),
		"h" + "f_qWeRtYuIoPaSdFgHjKlZxCvBnMqAzWsXeD", "sh" + "pat_" + hex, "do" + "p_v1_" + hex + hex,
	} {
		for _, around := range []string{"saw X, then", "(X)", "\x1b[31mX\x1b[0m", `"a\nX\"b"`, "/x?t=X&y", "**X**"} {
			expectHidden(t, New(nil).Document, strings.Replace(around, "X", "«"+token+"»", 1))
		}
	}
}

func TestSettings(t *testing.T) {
	r := From(func() Variables {
		return Variables{Process: []string{"SESSION=shellValue4411"}, Settings: []string{
			"ANYTHING=someValue8811", "DB_PW=swordfish", `MAIL_PASSWORD=k"9$mP!v`, "DATABASE_URL=postgres://app:p%40ssw0rd@db:5432/shop",
			"ERRORS=https://dsnValue4455@errors.example.com/1", "DEBUG=true", "HOST=localhost", "PORT=543210", "NODE_ENV=development",
			"POSTGRES_PASSWORD=postgres", "REGION=eu-central-1", "GIT_SHA=9fceb02d0ae598e9", "API_URL=http://localhost:8080/api/v1",
			"API_TOKEN=${OTHER_TOKEN}", "APP_SECRET=changeme", "IMAGE=postgres16",
			"TOKEN_URL=https://id.shop.test/oauth", "TOKEN_TTL=3600000",
		}}
	})
	for _, marked := range []string{
		`«someValue8811» «swordfish» «k"9$mP!v» «k\"9$mP!v» «p@ssw0rd» «p%40ssw0rd» «dsnValue4455»`,
		"true localhost 543210 development postgres eu-central-1 9fceb02d0ae598e9 http://localhost:8080/api/v1",
		"${OTHER_TOKEN} changeme postgres16 shellValue4411 errors.example.com https://id.shop.test/oauth 3600000",
	} {
		expectHidden(t, r.Text, marked)
	}
	got := r.Find("spec.md", "A swordfish\nand someValue8811, someValue8811\n\n"+fake("gh"+"p_", 36))
	if want := []Leak{{2, "the value of ANYTHING"}, {4, "github-pat"}}; !slices.Equal(got, want) {
		t.Errorf("found %v", got)
	}
}

func TestFreeTextKeepsItsWordsAndCode(t *testing.T) {
	for _, marked := range []string{
		"Fix token=undefined in the URL", "password: required", "+token = get_token()", "connect(user=user, password=password)",
		"secret = sha256_digest", "api_key = self.oauth2_key", "token := tokens2[0]", "max_token: 100000", "token: uint64,",
		"postgres://user:password@localhost/db postgres://app:${DB_PW}@db", "Authorization: Bearer $TOKEN",
		`header = "-----BEGIN RSA PRIV` + `ATE KEY-----"; run()`,
		`PASSWORD = "«hunter2x»"`, "tried password=«hunter2» twice", "mysql://app:«swordfish»@db", "Authorization: Basic «dXNlcjpwdzE=»",
	} {
		expectHidden(t, New(nil).Text, marked)
	}
}

func TestASpecKeepsItsExamples(t *testing.T) {
	const spec = `Post {"password": "Secret123"} with "Authorization: Bearer abc123" to postgres://app:app@localhost/test.`
	expectHidden(t, New(nil).Document, spec+" But not to postgres://app:«hunter2Value77»@db.")
}

func TestADocumentKeepsOnlyValuesThatCouldBeChance(t *testing.T) {
	known := New([]string{"A_PW=sunshine42", "B_PW=purple monkey dishwasher", "C_KEY=test-key-1", "D_PW=admin123", "E_PW=warehouse"})
	expectHidden(t, known.Document, "«sunshine42», «purple monkey dishwasher», test-key-1, admin123 and warehouse")
}

func TestPrivateKeys(t *testing.T) {
	begin, end := "-----BEGIN RSA PRIV"+"ATE KEY-----", "-----END RSA PRIV"+"ATE KEY-----"
	line := fake("", 64)
	for _, marked := range []string{
		"a\n«" + begin + "\n" + line + "\nAB==\n" + end + "»\nb\n«" + begin + "\n" + line + "\n" + end + "»",
		`{"k": "«` + begin + `\n` + line + `\n` + end + `»\n"}`,
		"a\n«" + begin + "\nProc-Type: 4,ENCRYPTED\n\n" + line + "\nA1B»",
		"log: «" + begin + "\nlog: " + line + "»\n--- FAIL: TestKey (0.00s)\n",
		"«B2\n" + line + "\nAB==\n" + end + "»\nok",
		"(12 lines cut)\n«+" + line + "\n+AB==\n+" + end + "»",
	} {
		expectHidden(t, New(nil).Output, marked)
	}
}

const ordinaryOutput = `--- PASS: TestToken (0.00s)
--- FAIL: TestPassword/too_short (0.00s)
    token_test.go:12: unexpected token: comma in list
    secret.go:40:2: undefined: password
SyntaxError: Unexpected token: '}'
invalid password: too short
PASS=12 FAIL=0 bypass=true max_tokens=4096
test auth::token::parses_v2 ... ok
tests/test_auth.py::test_token PASSED
if password == "" || token != nil {
token := lexer.Next2()
missing bearer authentication; authorization: denied
commit 9fceb02d0ae598e95dc970b74767f19372d61af8 event 01ARZ3NDEKTSV4RRFFQ69G5FAV
http://127.0.0.1:8080/users/a@b.example ssh://git@host:22/repo
task-0123456789abcdef0123456789 sk-learn-pipeline-integration-tests
-----BEGIN PUBLIC KEY-----
`

func TestOrdinaryOutputStays(t *testing.T) {
	for line := range strings.Lines(ordinaryOutput) {
		expectHidden(t, New(nil).Output, line)
	}
}

func TestValue(t *testing.T) {
	r := New(nil)
	for name := range strings.FieldsSeq(`GITHUB_TOKEN PGPASSWORD DB_PASS MYSQL_PWD OPENAI_API_KEY apiKey STRIPE_KEY
		SECRET_KEY_BASE GIT_CREDENTIALS npm_config__authToken GH_PAT TOKEN2`) {
		if got := r.Value(name, "x"); got != mask {
			t.Errorf("%s is shown as %q", name, got)
		}
	}
	for name := range strings.FieldsSeq(`PATH PWD OLDPWD SSH_AUTH_SOCK GIT_AUTHOR_NAME GIT_ASKPASS BYPASS_CACHE MAX_TOKENS
		TOKENIZERS_PARALLELISM PASSWORD_FILE GOOGLE_APPLICATION_CREDENTIALS PUBLIC_KEY _`) {
		if got := r.Value(name, "x"); got != "x" {
			t.Errorf("%s is shown as %q", name, got)
		}
	}
	if got := r.Value("DATABASE_URL", "mysql://a:b@db"); got != "mysql://a:"+mask+"@db" {
		t.Errorf("a URL is shown as %q", got)
	}
}

func BenchmarkText(b *testing.B) {
	r, log := New(nil), strings.Repeat(ordinaryOutput, 100)
	b.SetBytes(int64(len(log)))
	for b.Loop() {
		r.Output(log)
	}
}
