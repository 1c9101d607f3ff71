package git

import (
	"context"
	"io"
)

// ReadBlob lets read have a file's content as a stream, of which it need not take all.
func (c Checkout) ReadBlob(ctx context.Context, blob Hash, read func(io.Reader) error) error {
	return c.pipe(ctx, read, "cat-file", "blob", string(blob))
}

// pipe lets read have git's output as a stream, which ends with git's error if there is one.
func (c Checkout) pipe(ctx context.Context, read func(io.Reader) error, args ...string) error {
	content, output := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = output.CloseWithError(c.stream(ctx, "", output, args...)) // it returns no error
	}()
	err := read(content)
	_ = content.Close() // which ends git, if it has more to write
	<-ended
	return err
}
