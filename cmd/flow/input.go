package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"flow/internal/problem"
	"flow/internal/text"
)

// standardInput is the file name that stands for it.
const standardInput = "-"

func (a *app) onTerminal() bool { return term.IsTerminal(int(a.stdin.Fd())) }

func yesFlag() cli.Flag { return &cli.BoolFlag{Name: "yes", Usage: "do not ask on a terminal"} }

// confirm asks whoever is at the terminal. Without one, the command itself is the consent.
func (a *app) confirm(c *cli.Context, question string) bool {
	return c.Bool("yes") || !a.onTerminal() || a.askYesOrNo(c, question)
}

// askYesOrNo puts a question to the terminal. Anything but a yes is a no.
func (a *app) askYesOrNo(c *cli.Context, question string) bool {
	fmt.Fprint(a.err.Out, text.Line(question), " [y/N] ")
	typed := make(chan string, 1)
	go func() {
		line, _ := bufio.NewReader(a.stdin).ReadString('\n')
		typed <- strings.ToLower(strings.TrimSpace(line))
	}()
	select {
	case <-c.Done():
		return false
	case reply := <-typed:
		return reply == "y" || reply == "yes"
	}
}

func unreadable(cause error) error {
	return &problem.Error{Kind: problem.BadInput, Message: cause.Error(), Hint: "Name a text file, or - for standard input."}
}

func tooLong(name string, limit int) error {
	if name == standardInput {
		name = "standard input"
	}
	size := fmt.Sprintf("%d MiB", limit>>20)
	if limit < 1<<20 {
		size = fmt.Sprintf("%d KiB", limit>>10)
	}
	return &problem.Error{Kind: problem.BadInput, Message: name + " is over the limit of " + size, Hint: "Shorten it, or give it in parts."}
}

// readText reads a file that the user named, however their editor saved it.
func (a *app) readText(ctx context.Context, name string, limit int) ([]byte, error) {
	content, err := a.readFile(ctx, name, limit)
	if err != nil {
		return nil, err
	}
	if content, err = text.Decode(content); err != nil {
		return nil, unreadable(fmt.Errorf("%s: %w", name, err))
	}
	return content, nil
}

func (a *app) readFile(ctx context.Context, name string, limit int) ([]byte, error) {
	var content []byte
	read := make(chan error, 1)
	go func() { // a wait for a terminal or a pipe does not end on Ctrl-C
		var err error
		content, err = a.readToEnd(name, int64(limit))
		read <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-read:
		if errors.Is(err, text.ErrTooLong) {
			return nil, tooLong(name, limit)
		} else if err != nil {
			return nil, unreadable(err)
		}
		return content, nil
	}
}

func (a *app) readToEnd(name string, limit int64) ([]byte, error) {
	if name == standardInput {
		return text.ReadStream(a.stdin, limit)
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return nil, text.ErrTooLong
	}
	return text.ReadStream(file, limit)
}
