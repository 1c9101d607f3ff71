package mcp

import (
	"fmt"
	"strings"
)

// keptAtEachEnd bounds a result, in bytes, so that it fits in what a client shows its model.
const keptAtEachEnd = 32 << 10

// excerpt is a writer that keeps the start and the end of its input. A verdict comes last.
type excerpt struct {
	head, tail []byte
	leftOut    int
}

func (e *excerpt) Write(chunk []byte) (int, error) {
	room := min(len(chunk), keptAtEachEnd-len(e.head))
	e.head = append(e.head, chunk[:room]...)
	e.tail = append(e.tail, chunk[room:]...)
	if surplus := len(e.tail) - keptAtEachEnd; surplus > 0 {
		e.tail = e.tail[surplus:]
		e.leftOut += surplus
	}
	return len(chunk), nil
}

func (e *excerpt) String() string {
	gap := ""
	if e.leftOut > 0 {
		gap = fmt.Sprintf("\n[%d bytes omitted. Ask for less, or run the command in a shell and read its output from a file.]\n", e.leftOut)
	}
	return strings.ToValidUTF8(string(e.head)+gap+string(e.tail), "\uFFFD")
}
