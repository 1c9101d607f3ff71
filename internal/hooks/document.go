package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"flow/internal/problem"
	"flow/internal/text"
)

// settingsError is the error for a settings file that flow cannot understand, and has left as it is.
func settingsError(file string, line int, reason string) error {
	return problem.BadInput.Errorf("%s:%d: %s", file, line, reason).
		WithHint("No file was changed. Correct this one, and run the command again.")
}

// document is a JSON file that is edited by splicing, so that all else stays as it was typed.
// Unlike encoding/json's structs, it matches keys in their exact case, as the hosts do.
type document struct {
	file     string
	source   string // with LF line ends
	crlf     bool
	comments bool // it may have some
	root     *node
}

// node is a value and its place in the source.
type node struct {
	key        string
	lead       int // where its key starts, or else where it does
	start, end int
	token      json.Token // the opening delimiter of an object or a list
	children   []*node
}

const (
	object = json.Delim('{')
	list   = json.Delim('[')
)

func parse(file string, content []byte) (*document, error) { return parseWith(file, content, false) }

// parseWith is parse for a file that may be allowed comments.
func parseWith(file string, content []byte, comments bool) (*document, error) {
	decoded, err := text.Decode(content)
	if encoding, ok := errors.AsType[*text.EncodingError](err); ok {
		return nil, settingsError(file, encoding.Line, "this is neither UTF-8 nor UTF-16")
	}
	d := &document{file: file, source: string(decoded), crlf: bytes.ContainsRune(content, '\r'), comments: comments}
	if strings.TrimSpace(d.source) == "" {
		d.source = "{}\n"
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(d.plain()), new(json.RawMessage))); ok {
		return nil, d.errorAt(max(0, int(syntax.Offset)-1), "this is not valid JSON: "+syntax.Error())
	}
	if d.index(); d.root.token != object {
		return nil, d.errorAt(d.root.start, "this is not a JSON object")
	}
	return d, nil
}

func (d *document) errorAt(offset int, reason string) error {
	return settingsError(d.file, 1+strings.Count(d.source[:offset], "\n"), reason)
}

// plain returns the source as plain JSON, with everything at the same offset.
func (d *document) plain() string {
	if d.comments {
		return text.BlankComments(d.source)
	}
	return d.source
}

// index finds the nodes of the source, which is known to be valid.
func (d *document) index() {
	source := d.plain()
	decoder := json.NewDecoder(strings.NewReader(source))
	decoder.UseNumber()
	next := func() (json.Token, int) {
		start := len(source) - len(strings.TrimLeft(source[decoder.InputOffset():], " \t\n,:"))
		token, _ := decoder.Token()
		return token, start
	}
	var read func(keyed bool) *node
	read = func(keyed bool) *node {
		n := &node{}
		n.token, n.lead = next()
		if n.start = n.lead; keyed {
			n.key = n.text()
			n.token, n.start = next()
		}
		if n.token == object || n.token == list {
			for decoder.More() {
				n.children = append(n.children, read(n.token == object))
			}
			next()
		}
		n.end = int(decoder.InputOffset())
		return n
	}
	d.root = read(false)
}

// get returns a member, the last of that name, or nil.
func (n *node) get(key string) *node {
	for _, child := range slices.Backward(n.items()) {
		if child.key == key {
			return child
		}
	}
	return nil
}

func (n *node) items() []*node {
	if n == nil {
		return nil
	}
	return n.children
}

func (n *node) is(token json.Token) bool { return n != nil && n.token == token }

func (n *node) text() string {
	if n == nil {
		return ""
	}
	s, _ := n.token.(string)
	return s
}

func (n *node) number() float64 {
	if n == nil {
		return 0
	}
	written, _ := n.token.(json.Number)
	value, _ := written.Float64() // 0 for what is no number
	return value
}

// splice makes every node that was found before it stale.
func (d *document) splice(from, to int, with string) {
	d.source = d.source[:from] + with + d.source[to:]
	d.index()
}

// marginAt returns the indentation of the line that holds an offset.
func (d *document) marginAt(offset int) string {
	line := d.source[strings.LastIndexByte(d.source[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// add appends a JSON value to a list or, with a key, to an object, indented as the file is.
func (d *document) add(parent *node, key, value string) {
	step := "  "
	if members := d.root.children; len(members) > 0 {
		step = cmp.Or(d.marginAt(members[0].lead), step)
	}
	margin := d.marginAt(parent.start)
	entry := bytes.NewBufferString("\n" + margin + step)
	if key != "" {
		fmt.Fprintf(entry, "%q: ", key)
	}
	_ = json.Indent(entry, []byte(value), margin+step, step) // flow's own values are valid
	if len(parent.children) == 0 {
		comments := strings.TrimRight(d.source[parent.start+1:parent.end-1], " \t\n")
		d.splice(parent.start+1, parent.end-1, comments+entry.String()+"\n"+margin)
		return
	}
	end := parent.children[len(parent.children)-1].end
	d.splice(end, end, ","+entry.String())
}

func (d *document) remove(parent, child *node) {
	switch at := slices.Index(parent.children, child); {
	case len(parent.children) == 1:
		d.splice(parent.start+1, parent.end-1, "")
	case at == 0:
		d.splice(child.lead, parent.children[1].lead, "")
	default:
		d.splice(parent.children[at-1].end, child.end, "")
	}
}

// bytes returns the file as plain UTF-8, the one encoding that every host reads.
func (d *document) bytes() []byte {
	if d.crlf {
		return []byte(strings.ReplaceAll(d.source, "\n", "\r\n"))
	}
	return []byte(d.source)
}
