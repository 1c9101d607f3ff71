//go:build cgo

package javascript

import (
	"testing"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
)

func read(path, source string) []*model.File {
	return parsed.Reader{Dialect: Dialect{}}.Read([]model.Source{{Path: path, Content: []byte(source)}})
}

func lowered(t *testing.T, path, body string) *model.Node {
	t.Helper()
	file := read(path, "import strict, {deepEqual as same} from 'node:assert/strict'\nit('x', async (t) => {\n"+body+"\n})")[0]
	if file.Err != nil || len(file.Tests) != 1 {
		t.Fatalf("%s: %d tests, error %v", body, len(file.Tests), file.Err)
	}
	return file.Tests[0].Code
}

func TestStylesAgree(t *testing.T) {
	for _, styles := range [][]string{
		{"expect(f(1)).toBe(2)", "assert.strictEqual(f(1), 2, 'why')", "strict.equal(2, f(1))", "same(await f(1), 2)", "t.is(f(1), 2)",
			"expect(f(1), 'why').to.equal(2)", "f(1).should.equal(2)", "assert(f(1) === 2)", "return expect(f(1)).resolves.toEqual((2))"},
		{"expect(a).toHaveLength(2)", "expect(a.length).toBe(2)", "expect(a).to.have.lengthOf(2)", "assert.lengthOf(a, 2)"},
		{"expect(a).not.toContain('x')", "assert.ok(!a.includes(`x`))", `assert.notInclude(a, "x")`},
		{"expect(a).toBeNull()", "expect(a).to.be.null", "assert.isNull(a)", "should.not.exist(a)"},
		{"expect(() => f()).toThrow(RangeError)", "assert.throws(function () { f() }, RangeError, 'why')", "await expect(f()).rejects.toThrow(RangeError)"},
		{"expect(a).toMatch(/x+/)", "assert.match(a, /x+/)", "assert.ok(/x+/.test(a))"},
		{"expect(a).toMatchObject({b: 1})", "expect(a).toEqual(expect.objectContaining({'b': 1,}))"},
		{"expect(s).toHaveBeenCalledTimes(1)", "sinon.assert.calledOnce(s)", "expect(s.mock.calls).toHaveLength(1)",
			"assert.strictEqual(s.mock.callCount(), 1)"},
		{"await get(u).get('/').expect(200, 'a')", "get(u).get('/').expect(200).expect('a', done)", "get(u).get('/').expect(200).expect('a').end()"},
		{"for (const a of b) { assert(a) }", "b.forEach(a => assert(a))"},
	} {
		want := lowered(t, "a.test.js", styles[0])
		if !want.Has(model.Assert) || want.Has(model.Ignored) {
			t.Errorf("%s is no live assertion: %s", styles[0], want)
		}
		for _, style := range styles {
			for _, path := range []string{"a.test.js", "a.test.ts", "a.test.tsx"} {
				if got := lowered(t, path, style); got.String() != want.String() {
					t.Errorf("%s in %s:\n got %s\nwant %s", style, path, got, want)
				}
			}
		}
	}
}

func TestAssertionsThatCannotFail(t *testing.T) {
	for _, body := range []string{
		"expect(a)", "expect(a).toBeTruthy", "expect(f()).rejects.toThrow()", "void assert.rejects(f())",
		"f().then(a => { expect(a).toBe(1) })", "setTimeout(() => expect(a).toBe(1))",
		"rows.forEach(async a => { expect(await f(a)).toBe(1) })", "request(app).get('/').expect(200)",
	} {
		if code := lowered(t, "a.test.js", body); code.Has(model.Assert) && !code.Has(model.Ignored) {
			t.Errorf("%s counts: %s", body, code)
		}
	}
}

func TestPaths(t *testing.T) {
	for path, want := range map[string]bool{
		"src/a.test.tsx": true, "src/__tests__/a.js": true, "test/utils.js": true, "test/support/a.test.js": true,
		"src/a.js": false, "test/support/a.js": false, "test/fixtures/a.js": false, "node_modules/a/test/a.js": false,
	} {
		if got := (Dialect{}).IsTestFile(path); got != want {
			t.Errorf("IsTestFile(%q) = %v", path, got)
		}
	}
}
