package matchers

// Framework is a set of spellings that a reader looks words up in: a column of the table.
type Framework int

// A Library holds a language's own functions, and its methods with a dot in front.
// An Argument holds the matchers that stand inside an expected value.
const (
	Testify Framework = iota // also gotest.tools
	TestifyMock
	CmpOption
	GoLibrary
	Unittest // also numpy, pandas and nose, in camel case
	PythonMock
	PytestArgument
	PythonLibrary
	Expect // jest, vitest, jasmine, chai, should, sinon, ava and node's assert, which seldom disagree
	JSArgument
	JSLibrary
	JUnit // also TestNG
	AssertJ
	Truth // only where it differs from AssertJ
	Hamcrest
	MockitoMode
	MockitoArgument
	JavaLibrary
	RSpec
	RSpecLink // what follows receive or change
	RSpecArgument
	Minitest // also test-unit, without assert_ or must_ in front
	RubyLibrary
	RustMacro
	RustLibrary
)

// Meaning names a row of the table.
type Meaning string

// The meanings that other packages ask about, most of them to know where a call has its operands.
const (
	Unknown Meaning = ""

	Equal                Meaning = "equal"
	SameElements         Meaning = "the same elements in any order"
	Near                 Meaning = "within a tolerance"
	NearToPlaces         Meaning = "equal to some decimal places"
	Text                 Meaning = "shows a text, which may be a pattern"
	InlineSnapshot       Meaning = "equal to an inline snapshot"
	True                 Meaning = "true"
	False                Meaning = "false"
	Nil                  Meaning = "nil"
	Type                 Meaning = "of a type"
	Wildcard             Meaning = "anything"
	ContainsEach         Meaning = "contains each of"
	Matches              Meaning = "matches a pattern"
	Raises               Meaning = "raises"
	RaisesType           Meaning = "raises a type of error"
	RaisesMessage        Meaning = "raises an error with a message"
	RaisesTypeAndMessage Meaning = "raises a type of error with a message"
	Sorted               Meaning = "sorted"
	AsSet                Meaning = "as a set"
	InOneCase            Meaning = "in one letter case"
	SomeFields           Meaning = "without some fields"
)
