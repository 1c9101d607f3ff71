package code

import (
	"strings"

	"flow/hygiene/internal/strs"
	"flow/hygiene/internal/syntax"
)

// smallNumber fits any numeric type.
const smallNumber = "79"

// goResults returns one list of wrong results, and a second if there is a boolean to turn.
func goResults(function *syntax.Node) []string {
	var first, second []string
	for _, field := range function.Child("Type").Child("Results").Parts() {
		values := goValues(field.Child("Type").Text)
		for range max(1, len(field.Parts())-1) {
			first = append(first, values[0])
			second = append(second, values[len(values)-1])
		}
	}
	if one, other := strings.Join(first, ", "), strings.Join(second, ", "); one != other {
		return []string{one, other}
	}
	return []string{strings.Join(first, ", ")}
}

func goValues(kind string) []string {
	switch {
	case kind == "bool":
		return []string{"true", "false"}
	case kind == "error":
		return []string{"nil"}
	case strs.OneOf(kind, "string", "any", "interface{}"):
		return []string{wrongString}
	case strs.Listed("int8 uint8 byte", kind):
		return []string{smallNumber}
	case strs.Listed("int int16 int32 int64 uint uint16 uint32 uint64 rune float32 float64 time.Duration", kind):
		return []string{wrongNumber}
	case strings.HasPrefix(kind, "[]"):
		return []string{"make(" + kind + ", 1)"}
	case strings.HasPrefix(kind, "map["):
		return []string{kind + "{}"}
	case strings.HasPrefix(kind, "*"):
		return []string{"new(" + kind[1:] + ")"}
	}
	return []string{"*new(" + kind + ")"}
}

func javaResult(function *syntax.Node) []string {
	declared := function.Child("type").Source()
	kind, _, _ := strings.Cut(declared, "<")
	switch strs.AfterLast(kind, '.') {
	case "": // a constructor or a lambda
		return nil
	case "void":
		return []string{""}
	case "boolean", "Boolean":
		return []string{"true", "false"}
	case "byte", "Byte", "char", "Character":
		return []string{smallNumber}
	case "int", "Integer", "short", "Short":
		return []string{wrongNumber}
	case "long", "Long":
		return []string{wrongNumber + "L"}
	case "double", "Double":
		return []string{wrongNumber + "d"}
	case "float", "Float":
		return []string{wrongNumber + "f"}
	case "String", "CharSequence", "Object":
		return []string{wrongString}
	case "BigDecimal", "BigInteger":
		return []string{kind + ".valueOf(" + wrongNumber + ")"}
	case "List", "Collection", "Iterable":
		return []string{"java.util.Collections.singletonList(null)"}
	case "Set":
		return []string{"java.util.Collections.singleton(null)"}
	case "Map":
		return []string{"java.util.Collections.singletonMap(null, null)"}
	case "Optional":
		return []string{"java.util.Optional.empty()"}
	}
	if element, isArray := strings.CutSuffix(declared, "[]"); isArray && !strings.ContainsAny(element, "<[") {
		return []string{"new " + element + "[1]"}
	}
	return []string{"null"}
}

func rustResult(function *syntax.Node) []string {
	if !function.Is("function_item") {
		return nil
	}
	if declared := function.Child("return_type"); declared != nil {
		return rustValues(declared)
	}
	return []string{""}
}

// rustValues returns nothing for a type of the project's own, which may have no value that can be written down.
func rustValues(declared *syntax.Node) []string {
	kind, _, _ := strings.Cut(declared.Text, "<")
	kind = strs.AfterLast(kind, ':')
	var inner []string
	if argument := declared.Child("type_arguments").Part(0); argument != nil {
		inner = rustValues(argument)
	}
	switch {
	case kind == "()":
		return []string{"()"}
	case kind == "bool":
		return []string{"true", "false"}
	case strs.Listed("u8 i8", kind):
		return []string{smallNumber}
	case strs.Listed("u16 u32 u64 u128 usize i16 i32 i64 i128 isize", kind):
		return []string{wrongNumber}
	case strs.Listed("f32 f64", kind):
		return []string{wrongNumber + ".0"}
	case kind == "String":
		return []string{"String::from(" + wrongString + ")"}
	case declared.Is("reference_type") && declared.Child("type").Source() == "str":
		return []string{wrongString}
	case kind == "Result":
		return wrapEach("Ok(", inner, ")")
	case kind == "Option" && inner != nil:
		return wrapEach("Some(", inner, ")")
	case kind == "Option":
		return []string{"None"}
	case kind == "Vec" && inner != nil:
		return wrapEach("vec![", inner[:1], "]")
	case strs.Listed("Vec VecDeque HashMap HashSet BTreeMap BTreeSet", kind):
		return []string{"Default::default()"}
	}
	return nil
}

func wrapEach(open string, values []string, end string) (wrapped []string) {
	for _, value := range values {
		wrapped = append(wrapped, open+value+end)
	}
	return wrapped
}
