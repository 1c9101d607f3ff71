package code

import (
	"path"

	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// language says where a grammar keeps functions and statements, and how to write a mutant in it.
// Lists are separated by spaces. Unless a comment says otherwise, they hold types of nodes.
type language struct {
	extensions string
	grammar    syntax.Grammar // none for Go

	functions string // each is judged by itself
	closures  string // each is a part of the function around it, if there is one
	classes   string // a function in one is a method
	blocks    string // their children are statements
	clauses   string // the children of a block that are no statements
	branches  string // PARENT.FIELD, or PARENT., of a statement that may stand without a block
	handlers  string // of errors
	returns   string
	jumps     string // the other statements that leave a block, apart from those that raise an error

	endsInValue bool // a block's last statement is its value

	// These are formats. The first two make a statement that no compiler takes for the end of its block.
	leave, trap string
	wrapBranch  string // puts a statement before a branch that has no block
	wrapValue   string // the same for a function whose body is an expression

	// types, if set, returns the wrong values for a function's declared result. Otherwise values has them.
	types  func(function *syntax.Node) []string
	values values
}

// values are a dynamic language's wrong constants.
type values struct{ yes, no, list, mapping string }

// Marker is in every wrong string and every trap, so that a failure can be traced to its mutant.
const Marker = "flow-mutant"

const (
	wrongNumber = "7919"
	wrongString = `"` + Marker + `"`
)

var languages = []language{
	{
		extensions: ".go",
		functions:  "FuncDecl", closures: "FuncLit", blocks: "BlockStmt CaseClause CommClause", clauses: "CaseClause CommClause",
		returns: "ReturnStmt", jumps: "BranchStmt",
		leave: "if true { return %s };", trap: "if true { panic(%s) };", types: goResults,
	},
	{
		extensions: ".py", grammar: syntax.Python,
		functions: "function_definition", classes: "class_definition", blocks: "block", clauses: "case_clause",
		handlers: "except_clause except_group_clause", returns: "return_statement", jumps: "break_statement continue_statement",
		leave: "return %s", trap: "raise BaseException(%s)",
		values: values{yes: "True", no: "False", list: "[%s]", mapping: "{%s: 7919}"},
	},
	script(".js .jsx .mjs .cjs", syntax.JavaScript, "if (true)", "%s"),
	script(".ts .mts .cts", syntax.TypeScript, "if (true as boolean)", "(%s) as never"),
	script(".tsx", syntax.TSX, "if (true as boolean)", "(%s) as never"),
	{
		extensions: ".java", grammar: syntax.Java,
		functions: "method_declaration constructor_declaration", closures: "lambda_expression", classes: "class_body enum_body",
		blocks: "block constructor_body switch_block_statement_group", clauses: "switch_label explicit_constructor_invocation",
		branches: "if_statement.consequence if_statement.alternative for_statement.body enhanced_for_statement.body " +
			"while_statement.body",
		handlers: "catch_clause", returns: "return_statement", jumps: "break_statement continue_statement",
		leave: "if (true) return %s;", trap: "if (true) throw new Error(%s);", wrapBranch: "{ %s %s }", types: javaResult,
	},
	{
		extensions: ".rb", grammar: syntax.Ruby,
		functions: "method singleton_method", closures: "lambda", classes: "class",
		blocks: "body_statement block_body then else begin do ensure", clauses: "rescue else ensure",
		branches: "if_modifier.body unless_modifier.body",
		handlers: "rescue", returns: "return", jumps: "break next", endsInValue: true,
		leave: "return(%s) if true;", trap: "raise Exception, %s if true;", wrapBranch: "(%s %s)", wrapValue: "(%s %s)",
		values: values{yes: "true", no: "false", list: "[%s]", mapping: "{%s => 7919}"},
	},
	{
		extensions: ".rs", grammar: syntax.Rust,
		functions: "function_item", closures: "closure_expression async_block", classes: "impl_item trait_item",
		blocks: "block", clauses: "attribute_item inner_attribute_item label use_declaration", branches: "match_arm.value",
		returns: "return_expression", jumps: "break_expression continue_expression try_expression", endsInValue: true,
		leave: "if true { return %s; }", trap: "if true { panic!(%s); }", wrapBranch: "{ %s %s }", types: rustResult,
	},
}

// script returns the entry for JavaScript or one of its relatives.
func script(extensions string, grammar syntax.Grammar, always, value string) language {
	return language{
		extensions: extensions, grammar: grammar,
		functions: "function_declaration generator_function_declaration method_definition",
		closures:  "arrow_function function_expression function generator_function", classes: "class_body",
		blocks: "statement_block switch_case switch_default",
		branches: "if_statement.consequence else_clause. for_statement.body for_in_statement.body " +
			"while_statement.body",
		handlers: "catch_clause", returns: "return_statement", jumps: "break_statement continue_statement",
		leave: always + " return " + value + ";", trap: always + " throw new Error(%s);",
		wrapBranch: "{ %s %s }", wrapValue: "{ %s return (%s); }",
		values: values{yes: "true", no: "false", list: "[%s]", mapping: "{%s: 7919}"},
	}
}

// languageOf returns nil for a file that no parser reads.
func languageOf(name string) *language {
	for i := range languages {
		if extension := path.Ext(name); extension != "" && strs.Listed(languages[i].extensions, extension) {
			return &languages[i]
		}
	}
	return nil
}

func (l *language) parse(source string) (*syntax.Tree, error) {
	if l.grammar == 0 {
		return syntax.ParseGo(source)
	}
	return syntax.Parse(l.grammar, source)
}

// among reports whether a node, which may be nil, has one of the listed types. A keyword has none.
func among(types string, node *syntax.Node) bool {
	return node != nil && node.Named && strs.Listed(types, node.Type)
}

// child returns a node's first child in the first of the fields that it has.
func child(node *syntax.Node, fields ...string) *syntax.Node {
	for _, field := range fields {
		if found := node.Child(field); found != nil {
			return found
		}
	}
	return nil
}
