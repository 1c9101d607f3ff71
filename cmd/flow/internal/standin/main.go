// Command standin plays the coding clients in tests. The name that it is run under picks the client.
// Under any other name, it prints the names that it answers to.
package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// standIn plays a model's CLI. It refuses the command lines that the CLI is documented to refuse, then runs
// `sh $STANDIN_SCRIPT`, or else `sh $WORK/NAME.sh`, with the prompt on stdin, and wraps what that prints.
//
// The script's exit code picks the form: 0 an answer, 1 an error with its output as the message,
// 41 a missing login, 42 a rate limit. Any other is a crash with that code and no envelope.
type standIn struct {
	name, marker         string
	switches, options    string // flags without a value, and with one; NAME=a|b lists the only values allowed
	unknownFlag          string
	usageExit            int
	noLogin, rateLimited string
	refuse               func(standInFlags) string
	answer               func(flags standInFlags, text string)
	fail                 func(message string, scriptExit int) (exit int)
}

const (
	standInError       = 1
	standInNoLogin     = 41
	standInRateLimited = 42
)

// standInFlags maps each flag given to its value. The key "" has the first word that is no flag.
type standInFlags map[string]string

func (f standInFlags) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, given := f[name]; return given })
}

type wire = map[string]any

func main() {
	if client, ok := standIns[filepath.Base(os.Args[0])]; ok {
		client.run()
		return
	}
	for program := range standIns {
		fmt.Println(program)
	}
}

func (s standIn) run() {
	if slices.Contains(os.Args, "--help") {
		fmt.Println("Options:", s.switches, s.options)
		return
	}
	flags, err := s.parse(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(s.usageExit)
	}
	if refusal := s.refuse(flags); refusal != "" {
		fmt.Fprintln(os.Stderr, refusal)
		os.Exit(1)
	}
	switch text, code := s.runScript(); code {
	case 0:
		s.answer(flags, text)
	case standInError:
		os.Exit(s.fail(text, code))
	case standInNoLogin:
		os.Exit(s.fail(s.noLogin, code))
	case standInRateLimited:
		os.Exit(s.fail(s.rateLimited, code))
	default:
		os.Exit(code)
	}
}

func (s standIn) parse(args []string) (standInFlags, error) {
	options := map[string]string{}
	for option := range strings.FieldsSeq(s.options) {
		name, values, _ := strings.Cut(option, "=")
		options[name] = values
	}
	flags := standInFlags{}
	for i := 0; i < len(args); i++ {
		name, value, inline := strings.Cut(args[i], "=")
		allowed, isOption := options[name]
		switch {
		case name == "-" || !strings.HasPrefix(name, "-"):
			flags[""] = cmp.Or(flags[""], args[i])
			continue
		case slices.Contains(strings.Fields(s.switches), args[i]):
		case !isOption:
			return nil, fmt.Errorf(s.unknownFlag, name)
		case !inline && i+1 == len(args):
			return nil, fmt.Errorf("error: %s needs a value", name)
		case !inline:
			i++
			value = args[i]
		}
		if allowed != "" && !slices.Contains(strings.Split(allowed, "|"), value) {
			return nil, fmt.Errorf("error: invalid value '%s' for %s", value, name)
		}
		flags[name] = value
	}
	return flags, nil
}

func (s standIn) runScript() (text string, code int) {
	const crashed = 3
	prompt, err := io.ReadAll(os.Stdin) // like the real ones, it waits until stdin is closed
	path := cmp.Or(os.Getenv("STANDIN_SCRIPT"), filepath.Join(os.Getenv("WORK"), s.name+".sh"))
	script := exec.Command("sh", path)
	script.Env = append(os.Environ(), s.marker+"=1")
	script.Stdin, script.Stderr, script.WaitDelay = bytes.NewReader(prompt), os.Stderr, time.Second
	var printed []byte
	if err == nil {
		printed, err = script.Output()
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		fmt.Fprintln(os.Stderr, err)
		code = crashed
	}
	return strings.TrimSuffix(string(printed), "\n"), code
}
