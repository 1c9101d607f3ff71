package tracker

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"flow/internal/problem"
)

var (
	// ticketFolders are where a tool keeps its tickets, beside folders of other documents.
	ticketFolders = synonyms{"tasks", "issues", "tickets"}
	// nonTickets are the files that stand among tickets and are none.
	nonTickets = synonyms{"readme", "index", "template"}
)

// ReadFolder reads the Markdown files in and below a folder, each as one ticket.
// The caller's read function gets a file's path from the folder, and the most that it may hold.
func ReadFolder(name string, files fs.FS, read func(file string, limit int) ([]byte, error)) (Batch, error) {
	names, err := ticketFiles(files)
	if err != nil {
		return Batch{}, problem.BadInput.InFile(name, err)
	}
	var rows, plain []fileRow // with front matter, and without
	room := MaxFile
	for _, file := range names {
		content, err := read(file, MaxText+maxFrontMatter)
		if room -= len(content); room < 0 {
			return Batch{}, badFile("Name a folder further down.", "%s: its Markdown files hold over %d MiB", name, MaxFile>>20)
		}
		if err != nil {
			rows = append(rows, fileRow{where: file, fault: problem.Explain(err).Message})
		} else if row, hasMatter := folderRow(file, content); hasMatter {
			rows = append(rows, row)
		} else {
			plain = append(plain, row)
		}
	}
	if len(rows) == 0 {
		rows, plain = plain, nil
	}
	if len(rows) == 0 {
		return Batch{}, badFile("Name a folder of .md files, or one CSV or JSON file.", "%s: it holds no Markdown tickets", name)
	}
	batch := batchOf(rows)
	for _, row := range plain {
		batch.PassedOver = append(batch.PassedOver, row.where)
	}
	return batch, nil
}

// folderRow reads one file of a folder. A file below a folder such as done/ or archive/ is closed.
func folderRow(file string, content []byte) (row fileRow, hasMatter bool) {
	saved, fault := decodeSaved(content)
	hasMatter = fault != nil || trimBlank(upTo(trimBlank(saved), "\n")) == "---"
	var rows []fileRow
	if fault == nil {
		rows, fault = readMarkdown(saved)
	}
	if fault != nil {
		row.fault = fault.Message
	} else {
		row = rows[0]
	}
	row.where, row.fileName = file, path.Base(file)
	if slices.ContainsFunc(strings.Split(path.Dir(file), "/"), isClosedWord) {
		row.add("archived", "true")
		row.isShelved = true
	}
	return row, hasMatter
}

// ticketFiles lists the files to read, with task-2 before task-10. Beside a folder such as tasks/, it enters only those of closed tickets.
func ticketFiles(files fs.FS) ([]string, error) {
	top, err := fs.ReadDir(files, ".")
	if err != nil {
		return nil, fmt.Errorf("list the folder: %w", err)
	}
	isTicketFolder := func(entry fs.DirEntry) bool {
		return entry.IsDir() && slices.Contains(ticketFolders, foldName(entry.Name()))
	}
	isTools := slices.ContainsFunc(top, isTicketFolder)
	var names []string
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		extension := strings.ToLower(path.Ext(name))
		isHidden := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"
		isOtherKind := isTools && name == entry.Name() && !isTicketFolder(entry) && !isClosedWord(name)
		isMarkdown := (extension == ".md" || extension == ".markdown") && entry.Type()&^fs.ModeSymlink == 0
		switch {
		case entry.IsDir() && (isHidden || isOtherKind):
			return fs.SkipDir
		case isMarkdown && !isHidden && !slices.Contains(nonTickets, foldName(strings.TrimSuffix(entry.Name(), path.Ext(name)))):
			names = append(names, name)
		}
		return nil
	})
	if err != nil {
		return nil, fmt.Errorf("list the folder: %w", err)
	}
	slices.SortStableFunc(names, compareNumbered)
	return names, nil
}

// compareNumbered orders names by the text before their first number, and then by that number.
func compareNumbered(a, b string) int {
	stemA, stemB := upTo(a, asciiDigits), upTo(b, asciiDigits)
	if stemA != stemB {
		return strings.Compare(stemA, stemB)
	}
	digits := func(rest string) int { return len(rest) - len(strings.TrimLeft(rest, asciiDigits)) }
	return digits(a[len(stemA):]) - digits(b[len(stemB):])
}
