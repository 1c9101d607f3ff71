package testrun

import "regexp"

// OnlyCrashed reports whether the output of failed tests tells of an exception, and of no assertion that did not hold.
func OnlyCrashed(output []byte) bool {
	exception := regexp.MustCompile(`\w(Error|Exception)\b|ENOENT|panic: |no such file`)
	mismatch := regexp.MustCompile(`(?m)Assertion|Expectation|Comparison|DID NOT RAISE|^E +assert |Failure:$|\(received\)|^\s*expected:? `)
	return exception.Match(output) && !mismatch.Match(output)
}
