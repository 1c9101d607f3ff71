package ledger

import (
	"bytes"
	"path"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"flow/internal/redact"
	"flow/internal/text"
)

// identifiers lists the fields that flow reads back as a name, a path or a hash, and so must keep as they are.
// Every other field of the type string is free text, so that a new event is redacted without doing anything for it.
var identifiers = []string{
	"Freeze", "Workspace", "Worktree", "Branch", "Dir", "Binding", "Approvals", "Base", "Commit", "SavedRef",
	"Files", "File", "Source", "Log", "ID", "Name", "Requirement", "Rule", "Severity", "Fingerprint", "Refers", "Objection",
	"Signature", "Evidence.Path", "Finding.Path",
}

// Redacted returns a copy of a value, made of this package's types or others, with hide applied to all its free text.
func Redacted[T any](value T, hide func(string) string) T {
	hideIn(reflect.ValueOf(&value).Elem(), hide)
	return value
}

// hideIn changes a value in place. It first copies whatever the value shares with others.
func hideIn(value reflect.Value, hide func(string) string) {
	copyOf := func(original reflect.Value) reflect.Value {
		copied := reflect.New(original.Type()).Elem()
		copied.Set(original)
		hideIn(copied, hide)
		return copied
	}
	switch kind := value.Kind(); {
	case !value.CanSet() || value.IsZero():
	case value.Type() == reflect.TypeFor[string]():
		value.SetString(hide(value.String()))
	case kind == reflect.Pointer:
		value.Set(copyOf(value.Elem()).Addr())
	case value.Type() == reflect.TypeFor[Detail]():
		value.Set(copyOf(value.Elem()))
	case kind == reflect.Slice:
		copied := reflect.MakeSlice(value.Type(), value.Len(), value.Len())
		for i := range value.Len() {
			copied.Index(i).Set(copyOf(value.Index(i)))
		}
		value.Set(copied)
	case kind == reflect.Map:
		copied := reflect.MakeMap(value.Type())
		for key, element := range value.Seq2() {
			copied.SetMapIndex(key, copyOf(element))
		}
		value.Set(copied)
	case kind == reflect.Struct:
		for i := range value.NumField() {
			field := value.Type().Field(i)
			isIdentifier := slices.Contains(identifiers, field.Name) || slices.Contains(identifiers, value.Type().Name()+"."+field.Name)
			if field.Anonymous || !isIdentifier {
				hideIn(value.Field(i), hide)
			}
		}
	}
}

// redacted returns the entry without its secrets.
func (e Entry) redacted(redactor *redact.Redactor) (Entry, error) {
	data, err := storedDataOf(e.Detail)
	if err != nil {
		return Entry{}, err
	}
	data = Redacted(data, redactor.Text)
	e.Summary, e.Detail = redactor.Text(e.Summary), data.detail(e.Detail.Event())
	return e, nil
}

// Redacted returns the row without its secrets. It decodes only one that has any.
func (r Row) Redacted(redactor *redact.Redactor) (Row, error) {
	if len(redactor.Find("", stringValues(r.members))) == 0 {
		return r, nil
	}
	task, err := r.Task()
	if err != nil {
		return r, err
	}
	encoded, err := text.JSON(Redacted(task, redactor.Document), "")
	r.members = bytes.TrimSuffix(encoded, []byte("}\n"))
	return r, err
}

// RedactRows takes the secrets out of rows, several hundred on each processor.
func RedactRows(rows []Row, redactor *redact.Redactor) error {
	var work errgroup.Group
	for some := range slices.Chunk(rows, 250) {
		work.Go(func() (err error) {
			for i := 0; i < len(some) && err == nil; i++ {
				some[i], err = some[i].Redacted(redactor)
			}
			return err
		})
	}
	return work.Wait()
}

// stringValues returns the strings of compact JSON that are no keys, as they are written, a line for each.
// Only they can be free text, and they are less than half of a row.
func stringValues(encoded []byte) string {
	var values strings.Builder
	values.Grow(len(encoded))
	start := -1
	for i := 0; i < len(encoded); i++ {
		switch {
		case encoded[i] == '\\':
			i++
		case encoded[i] != '"':
		case start < 0:
			start = i
		default:
			if i > start+1 && !bytes.HasPrefix(encoded[i+1:], []byte(":")) {
				values.Write(encoded[start : i+1])
				values.WriteByte('\n')
			}
			start = -1
		}
	}
	return values.String()
}

// knowing returns the ledger for one write, with a redactor that reads the secrets of a worktree as they are now.
// A Batch keeps the one that it has.
func (l *Ledger) knowing(worktree string) *Ledger {
	if l.taken != nil {
		return l
	}
	writer := *l
	writer.redactor = l.options.Redactor(worktree)
	return &writer
}

// isEditable reports whether a file of a task is one that people and agents write. flow never alters what they wrote.
func isEditable(name string) bool {
	return name == ContractFile || path.Dir(name) == path.Dir(SpecFile) || IsCheckFile(name)
}

// withoutSecrets returns a file's content as it is, unless it holds a secret.
func withoutSecrets(content []byte, redactor *redact.Redactor) []byte {
	plain := string(text.Normalize(content))
	if hidden := redactor.Document(plain); hidden != plain {
		return []byte(hidden)
	}
	return content
}

// redactFolder takes the secrets out of the files that are about to be traced, since anyone may have written those.
// It passes over what was redacted when it was written: the log, what derives from it, and what an event vouches for.
func redactFolder(folder map[string][]byte, record *Record, redactor *redact.Redactor) {
	vouched := map[Digest]bool{}
	for i := range record.Events {
		for _, file := range EvidenceOf(record.Events[i].Detail) {
			vouched[file.SHA256] = true
		}
	}
	for name, content := range folder {
		if name != eventsFile && !isDerived(name) && !vouched[DigestOf(content)] {
			folder[name] = withoutSecrets(content, redactor)
		}
	}
}

func isDerived(name string) bool { return name == taskFile || name == ProgressFile }
