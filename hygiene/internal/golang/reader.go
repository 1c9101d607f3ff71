// Package golang reads Go tests into the model. It has syntax to go by but no
// types, since a diff holds only part of a program.
package golang

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"strconv"
	"strings"

	"flow/hygiene/internal/model"
)

// Reader is the model.Reader for Go.
type Reader struct{}

// Owns implements model.Reader.
func (Reader) Owns(name string) bool { return path.Ext(name) == ".go" }

// Supports implements model.Reader: the test files of a folder share their helpers.
func (r Reader) Supports(other, changed string) bool {
	return path.Dir(other) == path.Dir(changed) && r.IsTestFile(other)
}

// IsTestFile reports whether "go test ./..." would load file.
func (Reader) IsTestFile(file string) bool {
	return strings.HasSuffix(file, "_test.go") && isDiscovered(file)
}

func isDiscovered(file string) bool {
	for name := range strings.SplitSeq(file, "/") {
		if name == "testdata" || name == "vendor" || strings.HasPrefix(name, "_") || strings.HasPrefix(name, ".") {
			return false
		}
	}
	return true
}

// Read reads test files, and for their helpers other files that import testing.
func (r Reader) Read(sources []model.Source) []*model.File {
	prog := &program{positions: token.NewFileSet(), packages: map[string]*pkg{}}
	var files []*model.File
	var parsed []*sourceFile
	for _, source := range sources {
		if !r.wants(source) {
			continue
		}
		file := &model.File{Path: source.Path, Suite: path.Dir(source.Path)}
		files = append(files, file)
		syntax, err := parser.ParseFile(prog.positions, source.Path, source.Content, parser.ParseComments|parser.SkipObjectResolution)
		if err == nil {
			file.Constraint, err = readConstraint(prog.positions, source.Path, syntax)
		}
		if file.Err = err; err == nil {
			parsed = append(parsed, prog.add(file, syntax))
		}
	}
	// Each step needs the one before it to be complete for every file.
	for _, p := range prog.packages {
		p.names.link()
	}
	for _, file := range parsed {
		file.declareTests()
	}
	for _, file := range parsed {
		file.readTests()
	}
	for _, file := range parsed {
		file.readRunners()
	}
	return files
}

func (r Reader) wants(source model.Source) bool {
	if r.IsTestFile(source.Path) {
		return len(bytes.TrimSpace(source.Content)) > 0
	}
	return strings.HasSuffix(source.Path, ".go") && isDiscovered(source.Path) && bytes.Contains(source.Content, []byte(`"testing"`))
}

// program is the Go files on one side of a diff.
type program struct {
	positions *token.FileSet
	packages  map[string]*pkg
}

// pkg is the files of one folder. A package and its external tests count as one.
type pkg struct {
	*program
	names     *scope
	functions map[string]*ast.FuncDecl
	methods   map[string][]*ast.FuncDecl
	methodOf  map[methodKey]*ast.FuncDecl
	helpers   map[*ast.FuncDecl]*model.Test
	// values holds the code of each of the package's variables that a skip has asked for.
	values map[string]*model.Node
	// handleFields names the struct fields that hold a *testing.T or the like.
	handleFields map[string]bool
}

type methodKey struct{ receiver, name string }

type sourceFile struct {
	*pkg
	file   *model.File
	syntax *ast.File
	// imports maps a package's name in this file to its import path.
	imports map[string]string
	// declarations runs parallel to file.Tests.
	declarations []*ast.FuncDecl
}

func (prog *program) add(file *model.File, syntax *ast.File) *sourceFile {
	p := prog.packages[file.Suite]
	if p == nil {
		p = &pkg{
			program:      prog,
			names:        newScope(),
			functions:    map[string]*ast.FuncDecl{},
			methods:      map[string][]*ast.FuncDecl{},
			methodOf:     map[methodKey]*ast.FuncDecl{},
			helpers:      map[*ast.FuncDecl]*model.Test{},
			values:       map[string]*model.Node{},
			handleFields: map[string]bool{},
		}
		prog.packages[file.Suite] = p
	}
	p.names.collect(syntax)
	p.index(syntax)
	f := &sourceFile{pkg: p, file: file, syntax: syntax, imports: map[string]string{}}
	for _, spec := range syntax.Imports {
		importPath, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
		if spec.Name != nil {
			f.imports[spec.Name.Name] = importPath
		} else {
			f.imports[path.Base(importPath)] = importPath
		}
	}
	return f
}

func (p *pkg) index(syntax *ast.File) {
	for node := range ast.Preorder(syntax) {
		switch node := node.(type) {
		case *ast.FuncDecl:
			if node.Body != nil && node.Recv == nil {
				p.functions[node.Name.Name] = node
			} else if node.Body != nil {
				p.methods[node.Name.Name] = append(p.methods[node.Name.Name], node)
				p.methodOf[methodKey{receiverType(node), node.Name.Name}] = node
			}
		case *ast.StructType:
			for _, field := range node.Fields.List {
				for _, name := range field.Names {
					p.handleFields[name.Name] = p.handleFields[name.Name] || isTestingType(field.Type)
				}
			}
		}
	}
}

// imported finds a package by the longest folder that its import path ends in.
func (prog *program) imported(importPath string) *pkg {
	for found := true; found; _, importPath, found = strings.Cut(importPath, "/") {
		if p := prog.packages[importPath]; p != nil {
			return p
		}
	}
	return nil
}

// position ignores //line comments, which could point a finding elsewhere.
func (prog *program) position(node ast.Node) model.Position {
	at := prog.positions.PositionFor(node.Pos(), false)
	return model.Position{Path: at.Filename, Line: at.Line}
}
