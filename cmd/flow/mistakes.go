package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"flow/internal/problem"
	"flow/internal/text"
	"flow/ledger"
)

func usage(c *cli.Context, format string, args ...any) *problem.Error {
	return misuse(c.Command.HelpName, format, args...)
}

func misuse(command, format string, args ...any) *problem.Error {
	return &problem.Error{Kind: problem.BadInput, Message: fmt.Sprintf(format, args...), Hint: fmt.Sprintf("See: %s --help", command)}
}

func unknownWord(kind, word string, known []string, path string) *problem.Error {
	problem := misuse(path, "%s has no %s %q", path, kind, word)
	if nearest, plausible := text.Nearest(word, known); plausible {
		problem.Hint = fmt.Sprintf("Did you mean %s? %s", nearest, problem.Hint)
	}
	return problem
}

// synonyms are other tools' words for flow's commands, which no likeness of spelling would find.
var synonyms = map[string]string{
	"add": "ingest", "create": "ingest", "new": "ingest", "list": "board", "ls": "board", "status": "board",
	"start": "advance", "commit": "advance", "close": "advance", "done": "verify", "check": "verify", "test": "verify",
	"merge": "land", "cancel": "abandon", "delete": "abandon", "version": "--version",
}

func unknownCommand(parent *cli.Command, word, path string) *problem.Error {
	meant := synonyms[strings.ToLower(word)]
	if _, err := ledger.ParseTaskID(word); err == nil && strings.ContainsAny(word, "0123456789") {
		meant = "show " + word
	}
	if meant == "" || path != "flow" {
		return unknownWord("command", word, commandNames(parent), path)
	}
	problem := unknownWord("command", word, nil, path)
	problem.Hint = fmt.Sprintf("Did you mean %s? %s", meant, problem.Hint)
	return problem
}
