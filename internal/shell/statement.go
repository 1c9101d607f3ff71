package shell

import "slices"

// Kind is the form of a statement.
type Kind int

// The kinds of statement.
const (
	Other        Kind = iota // such as [[ ]], (( )), export, or a bare redirection
	Simple                   // A=1 program args
	And                      // Left && Right
	Or                       // Left || Right
	Pipe                     // Left | Right
	Block                    // { ...; }, or what follows the keyword time
	Subshell                 // ( ... )
	Substitution             // $( ... ), <( ... ) or coproc: a subshell whose output is captured
	If                       // a branch for each of if, elif and else
	Loop                     // for, while or until
	Case                     // a branch for each pattern
	Function                 // its definition
)

// Statement is a simple command, or a construct that holds other statements.
type Statement struct {
	Kind   Kind
	Source string // as written
	Text   string // the same without a leading ! or trailing redirections
	Line   int    // from 1

	Negated    bool // ! command
	Background bool // command &
	Redirects  []Redirect

	Assignments []Assignment // of a Simple statement
	Args        []Word       // of a Simple statement, with the program first; none if it only assigns
	Left, Right *Statement   // of And, Or and Pipe
	Branches    []Branch     // of the other kinds that hold statements
	Name        string       // of a Function

	Words    []Word // every word that is not a child's: arguments, values, targets, a loop's items
	Children Script // every statement directly inside it, substitutions too
}

// Branch is a list of statements, with the condition under which it runs if it has one.
type Branch struct {
	Condition Script
	Body      Script
}

// Assignment gives a variable a value. Those of arrays are left out.
type Assignment struct {
	Name  string
	Value Word
}

// RedirectKind is what a redirection does.
type RedirectKind int

// The kinds of redirection.
const (
	ToFile         RedirectKind = iota // >, >>, &> and their like
	ToDescriptor                       // >&2, or >&- to close it
	FromFile                           // <
	FromDescriptor                     // <&3
	FromText                           // a here-document or here-string
)

// Redirect is one redirection.
type Redirect struct {
	Kind   RedirectKind
	Target Word
}

// Walk calls visit for each statement at any depth, a parent before its children.
func (s Script) Walk(visit func(*Statement)) {
	for _, statement := range s {
		visit(statement)
		statement.Children.Walk(visit)
	}
}

// Contains reports whether the statement, or one at any depth inside it, is a wanted one.
func (s *Statement) Contains(wanted func(*Statement) bool) bool {
	return wanted(s) || s.Children.Contains(wanted)
}

// Contains reports whether a statement at any depth is a wanted one.
func (s Script) Contains(wanted func(*Statement) bool) bool {
	return slices.ContainsFunc(s, func(statement *Statement) bool { return statement.Contains(wanted) })
}
