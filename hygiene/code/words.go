package code

import (
	"regexp"
	"sync"
)

// patterns tell what a piece of source is for, in any of the languages.
type patterns struct {
	logs, raises, handsOnError, checksError *regexp.Regexp // of statements, and the last of conditions
	inlineTest                              *regexp.Regexp // of attributes
	predicate, constructor, constant        *regexp.Regexp // of names
	number, text, sizeOfName, key           *regexp.Regexp // of expressions
	equality, ordering, size                *regexp.Regexp // of conditions
	word, identifier                        *regexp.Regexp
	surroundings, runner, onlyInTests       *regexp.Regexp // of lines of code
	repeats, opener, call                   *regexp.Regexp // of lines of tests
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
		constructor: regexp.MustCompile(`(?:^|[.:])(?:new|cls|default|from|[A-Z]\w*)$`),
		constant:    regexp.MustCompile(`^(?::\w+|[A-Z]\w*(?:(?:\.|::)[A-Z]\w*)*)$`),
		key:         regexp.MustCompile(`^(?:\[|\.(?:get|fetch|dig)\()([^\]),]*)`),
		sizeOfName:  regexp.MustCompile(`^(?:len\((\w+)\)|(\w+)\.(?:length|size|len)(?:\(\))?)$`),
		number:      regexp.MustCompile(`^-?\d[\d_]*(?:\.\d+)?$`),
		text:        regexp.MustCompile("^(?:\"[^\"]*\"|'[^']*'|`[^`$]*`)$"),
		equality:    regexp.MustCompile(`==|\bin\b|(?i:\.(?:\w*equals?\w*|eql\?|starts?_?with|ends?_?with|hasprefix|hassuffix|includes?|contains))`),
		ordering:    regexp.MustCompile(`[<>%]|!=`),
		size:        regexp.MustCompile(`\blen\(|\.(?:length|size|count)\b`),
		word:        regexp.MustCompile(`^(?:.|[-._/]*\pL[\pL\d_./:+-]*)$`),
		identifier:  regexp.MustCompile(`[\pL_$][\pL\d_$]*`),

		// How a program reads its environment, its command line, what is loaded, and who has called it.
		surroundings: regexp.MustCompile(`\benviron\b|[gG]etenv|LookupEnv|(?:process|meta|Rails)\.env\b|\bENV\b|\benv(?:::|!)|getProperty|` +
			`(?i:argv)\b|os\.Args|flag\.Lookup|\$0|\$PROGRAM_NAME|os\.Executable|current_exe|require\.main|` +
			`sys\.modules|require\.cache|\$LOADED_FEATURES|defined\?|forName|\bglobal(?:This)?\.|` +
			`inspect\.stack|_stack\(|debug\.Stack|Error\(\)\.stack|getStackTrace|getClassName|runtime\.Caller|\bcaller\b|thread::current`),
		// A runner's name, or a word that says no more than "under test", as STRIPE_TEST_KEY does not.
		runner: regexp.MustCompile(`(?i)\b(_?(?:pytest|unittest|jest|vitest|mocha|rspec|minitest|junit|testng|surefire|nextest)(?:_\w+)?|` +
			`(?:(?:is|in|under|running|unit|node|go|rust)?_)*test(?:s|ing)?(?:_(?:mode|env|context|run)?)?)(?:$|[^\w(])`),
		onlyInTests: regexp.MustCompile(`testing\.Testing\(\)|cfg!\(test\)|cfg!?\(not\(test\)\)|typeof +(?:jest|vi|describe)\b|org\.junit|` +
			`^\s*(?:module|class) +(?:::)?(?:Minitest|RSpec)::(?:Assertions|Test|Expectations|Matchers)\b|` +
			`\b(?:TestCase\.assert\w+|assert(?:\.strict)?\.\w*[eE]qual) *= `),

		repeats: regexp.MustCompile(`(?i)\b(?:for|while|each\w*|foreach|map|rstest|test_case)\b|paramet(?:e)?rize`),
		opener:  regexp.MustCompile(`^\w+`),
		call:    regexp.MustCompile(`\w+!?\(`),
	}
})
