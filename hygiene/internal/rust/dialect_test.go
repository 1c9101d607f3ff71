//go:build cgo

package rust

import (
	"testing"

	"flow/hygiene/internal/model"
	"flow/hygiene/internal/parsed"
)

func read(source string) []*model.File {
	return parsed.Reader{Dialect: Dialect{}}.Read([]model.Source{{Path: "tests/a.rs", Content: []byte(source)}})
}

func TestSpellingsOfOneClaimAgree(t *testing.T) {
	for _, spellings := range [][2]string{
		{`assert_eq!(f(), 3)`, `assert!(3u8 == f(), "why {}", 1)`},
		{`assert_eq!(f(), Some(2.5))`, `assert_eq!(a::f().unwrap(), 2.5,)`},
		{`assert!(f().is_none())`, `assert!(matches!(f(), None))`},
		{`assert!(!f().is_ok())`, `f().unwrap_err()`},
		{`assert!(f().is_ok())`, `assert_eq!(f(), Ok(()))`},
		{`assert!(matches!(f(), Err(E::Bad(1))))`, `assert_eq!(f().unwrap_err(), E::Bad(1))`},
		{`assert!(v.is_empty())`, `assert_eq!(v.len(), 0)`},
		{`assert_eq!(&v, &["a"])`, `assert_eq!(v, vec![r#"a"#.to_string()])`},
		{`assert!((f() - 1.0).abs() < 0.1)`, `assert_abs_diff_eq!(f(), 1.0, epsilon = 0.1)`},
	} {
		var codes [2]*model.Node
		for i, spelling := range spellings {
			codes[i] = read("#[test] fn t() { " + spelling + "; }")[0].Tests[0].Code
		}
		if !codes[0].Has(model.Assert) || codes[0].String() != codes[1].String() {
			t.Errorf("%s is %s, but %s is %s", spellings[0], codes[0], spellings[1], codes[1])
		}
	}
}
