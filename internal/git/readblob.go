package git

import (
	"context"
	"io"
)

// ReadBlob lets read have a file's content as a stream, of which it need not take all.
func (c Checkout) ReadBlob(ctx context.Context, blob Hash, read func(io.Reader) error) error {
	content, output := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_ = output.CloseWithError(c.stream(ctx, "", output, "cat-file", "blob", string(blob))) // it returns no error
	}()
	err := read(content)
	_ = content.Close() // which ends git, if it has more to write
	<-ended
	return err
}
