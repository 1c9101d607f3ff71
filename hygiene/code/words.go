package code

import (
	"regexp"
	"sync"
)

// patterns tell what a piece of source is for, in any of the languages.
type patterns struct {
	logs, raises, handsOnError, checksError *regexp.Regexp // of statements, and the last of conditions
	inlineTest                              *regexp.Regexp // of attributes
	predicate                               *regexp.Regexp // of names
	number, text                            *regexp.Regexp // of expressions
	equality, ordering, size                *regexp.Regexp // of conditions
	word, identifier                        *regexp.Regexp
	runner                                  *regexp.Regexp // of lines
}

var words = sync.OnceValue(func() patterns {
	return patterns{
		logs: regexp.MustCompile(`^(?:(?:[@\w]+(?:\(\))?(?:\.|::))*(?i:[@_]*(?:s?log|logger|logging|console|warnings|tracing|metrics))` +
			`(?:\(\))?(?:\.|::)\w|System\.(?:out|err)\.|fmt\.(?:Print|Fprint\w*\(os\.Std)|sys\.stderr\.|` +
			`(?:print|puts|warn|debug)[ (]|(?:e?println|e?print|trace|debug|info|warn|error|dbg)!)`),
		raises: regexp.MustCompile(`^(?:(?:raise|throw)\b|(?:panic|todo|unimplemented|unreachable|bail)!?\()`),
		handsOnError: regexp.MustCompile(
			`^(?:return )?Err\(|^return (?:.*, )?(?:err$|[eE]rr[A-Z]\w*$|errors\.\w+\(|fmt\.Errorf\()`),
		checksError: regexp.MustCompile(`^\w*[eE]rr\w* != nil$`),
		inlineTest:  regexp.MustCompile(`#\[(?:cfg\((?:all\()?test\b|(?:\w+::)*test\b)`),
		predicate:   regexp.MustCompile(`^_*(?:is|has|can|should|contains|matches|supports)(?:$|[_A-Z])|\?$|^__(?:bool|contains|lt|le|gt|ge|ne)__$`),
		number:      regexp.MustCompile(`^-?\d[\d_]*(?:\.\d+)?$`),
		text:        regexp.MustCompile("^(?:\"[^\"]*\"|'[^']*'|`[^`$]*`)$"),
		equality:    regexp.MustCompile(`==|\bin\b|(?i:\.(?:\w*equals?\w*|eql\?|starts?_?with|ends?_?with|hasprefix|hassuffix|includes?|contains))`),
		ordering:    regexp.MustCompile(`[<>%]|!=`),
		size:        regexp.MustCompile(`\blen\(|\.(?:length|size|count)\b`),
		word:        regexp.MustCompile(`^(?:.|[-._/]*\pL[\pL\d_./:+-]*)$`),
		identifier:  regexp.MustCompile(`[\pL_$][\pL\d_$]*`),
		runner: regexp.MustCompile(`PYTEST_(?:CURRENT_TEST|VERSION)|JEST_WORKER_ID|NODE_TEST_CONTEXT|process\.env\.VITEST|` +
			`["'](?:_?pytest|unittest)["'] +(?:not +)?in +\w*\(?sys\.(?:modules|argv)|sys\.modules\.get\(["'](?:pytest|unittest)["']|` +
			`NODE_ENV *===? *["']test["']|typeof +(?:global\w*\.)?(?:jest|describe) *[!=]=|` +
			`testing\.Testing\(\)|Lookup\("test\.\w+"\)|os\.Args.*"(?:\.test|-test\.\w*)"|` +
			`cfg!\((?:not\()?test\)|defined\?[ (]*(?:::)?(?:RSpec|Minitest)|Rails\.env\.test\?|` +
			`(?:forName|startsWith|contains)\("(?:org\.)?(?:junit|testng)|getProperty\("surefire\.`),
	}
})
