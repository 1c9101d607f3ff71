package gate

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

const (
	// maxLog is the most that is kept of a check's output, in bytes. It is cut once its results have been read.
	maxLog = 4 << 20
	// maxOutput is the most that a check may print, so that one which prints without end does not fill the disk.
	maxOutput = 2 << 30
	sizePoll  = 250 * time.Millisecond
)

var errFlood = fmt.Errorf("it printed more than %d GiB", maxOutput>>30)

// withOutputLimit returns a context that ends with the cause errFlood once the log has more than limit bytes.
func withOutputLimit(ctx context.Context, log *os.File, limit int64) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(sizePoll):
			}
			if info, err := log.Stat(); err == nil && info.Size() > limit {
				cancel(errFlood)
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// shorten cuts the middle out of a log that has size bytes, if that is over maxLog.
func shorten(log *os.File, size int64) error {
	if size <= maxLog {
		return nil
	}
	kept, err := withinLimit(span{size: size}.of(log))
	if err != nil {
		return err
	}
	if err := os.Truncate(log.Name(), 0); err != nil {
		return err
	}
	_, err = log.Write(kept)
	return err
}

// withinLimit returns output whole if it fits in maxLog, and otherwise its start and its end with a notice between.
// It cuts at line ends, except in a line that is too long for any excerpt.
func withinLimit(output *io.SectionReader) ([]byte, error) {
	if output.Size() <= maxLog {
		return io.ReadAll(output)
	}
	const roomForNotice = 256
	head, tail, err := readBothEnds(output, output.Size(), (maxLog-roomForNotice)/2)
	if err != nil {
		return nil, err
	}
	if end := bytes.LastIndexByte(head, '\n'); end >= len(head)-window {
		head = head[:end]
	}
	if start := bytes.IndexByte(tail[:window], '\n'); start >= 0 {
		tail = tail[start+1:]
	}
	omitted := output.Size() - int64(len(head)+len(tail))
	notice := fmt.Appendf(nil, "\nflow: %d bytes are left out here, since a log is limited to %d MiB\n", omitted, maxLog>>20)
	return slices.Concat(head, notice, tail), nil
}

// readBothEnds returns the first and the last bytes of a log, as many of each.
func readBothEnds(log io.ReaderAt, size, each int64) (head, tail []byte, err error) {
	head, tail = make([]byte, each), make([]byte, each)
	if _, err := log.ReadAt(head, 0); err != nil {
		return nil, nil, err
	}
	if _, err := log.ReadAt(tail, size-each); err != nil {
		return nil, nil, err
	}
	return head, tail, nil
}
