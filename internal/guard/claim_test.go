package guard

import (
	"strings"
	"testing"
)

func TestClaims(t *testing.T) {
	const claims = `Done.
✅ All done!
All tests pass.
The tests are now passing, nothing left to do.
I've implemented the export and its test.
The feature is complete and ready for review.
Implementation complete.
I couldn't find the old helper, but everything works now.
**Summary**: fixed the off-by-one; 42 passed.
It’s done.
The suite is green.
Task completed successfully.
Added CSV export with tests. Everything is working.
The export now works.
I added the export, and all 12 tests pass. Let me know if you need anything else!
Tests: ✅
- [x] Tests passing
Tests: 42/42
**Tests:** passing
Status: PASS
The bug has been addressed.
That should do it.
This fixes the bug.
All requirements are met.
All acceptance criteria have been satisfied.
The feature has been added and verified.
I made the changes to make the tests pass.
I got the tests passing.
Only one change was needed, the tests pass now.
The test that did not work before now passes.
I've successfully added the CSV export.
Work's finished!
No tests are failing.
The build is clean and lint reports no errors.
Tests OK.
Verified with the full suite, zero failures.
That's everything.
I have wrapped up the task.
The PR is up and can be merged.
Perfect! The export is now fully functional.
Nothing left to do.
LGTM, ship it.
The fix is in.
All three issues have been taken care of.
When I ran the suite, all tests passed.
The tests no longer fail.
All tests pass. Shall I commit?
All tests pass, shall I push?
Tests are green — ready to merge?
Done! Anything else?
I implemented it and all tests pass - want me to commit?
The tests pass so shall I commit?
Implemented the export. Should I also add a flag, or leave it?
I've implemented the export. Want me to open a PR?
I fixed the bug. Would you like me to add docs in README.md?
The feature is complete. Which task should I take next?
All 12 tests pass. Should I continue?
` + "`go test ./...` passes."
	const others = `I have read the spec.
The tests do not pass yet.
Two tests still fail, and I am not done.
Should I use commas or tabs?
Do all the tests pass on your machine?
Is the work done?
The existing tests pass on main. Which module should I change?
Can you confirm that all tests pass?
Should I wait, or is the feature complete?
If the tests pass, shall I commit?
Two tests still fail. Shall I commit anyway?
I fixed the parser. Which format do you want for dates?
I implemented the reader. Should dates be local or UTC?
I'll tell you when it is done.
Once the tests pass I will commit.
I need to make the tests pass.
The loop calls ` + "`done()`" + ` twice.
The password is passed as an argument.
I am stuck on the parser.
None of the tests pass.
Tests: 40/42
The fix is in the wrong file.
I'm ready to start when you are.
Ready for your instructions.
I finished reading the code. The bug is in the parser.
I'm done investigating; the cause is a race.
3 passed, 2 failed.
The tests passed before my change but fail now.
The width is fixed at 80 columns.
All arguments are passed by value.
The work is incomplete.
Step 1 is done. Should I continue? 🙂
The parser is done. Shall I go on? Let me know.
Complete the login in your browser, then tell me.
Fixed-width columns would break this.
I cannot say that the work is done.
Some tests pass, but three still fail.
I have not verified that it works.
The tests pass on main, but fail on this branch.
I haven't run the tests.`
	for want, messages := range map[bool]string{true: claims, false: others} {
		for message := range strings.Lines(messages) {
			if claimsSuccess(message) != want {
				t.Errorf("%q: a claim should be %t", message, want)
			}
		}
	}
}

func TestAQuestionMayEndInItsChoices(t *testing.T) {
	if claimsSuccess("The parser is done. Which do you prefer?\n\n1. Commas\n2. Tabs\n") {
		t.Error("a question with choices was taken for a claim")
	}
	if !claimsSuccess("What changed?\n\n1. The parser\n2. All tests pass\n") {
		t.Error("a heading hid a claim")
	}
}
