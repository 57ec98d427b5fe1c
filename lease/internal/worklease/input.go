package worklease

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFile = 256 << 20

var errTooLarge = errors.New("the file is over the limit of 256 MiB")

// openText returns r's text, whatever byte order mark it was saved with. A file that is too large
// is refused before any of it is read, and a stream when it passes the limit.
func openText(r io.Reader) (*bufio.Reader, error) {
	if file, ok := r.(fs.File); ok {
		if info, err := file.Stat(); err == nil && info.Size() > maxFile {
			return nil, errTooLarge
		}
	}
	text := transform.NewReader(&limitedReader{r: r}, unicode.BOMOverride(transform.Nop))
	return bufio.NewReaderSize(text, 64<<10), nil
}

// A limitedReader fails at the limit, where io.LimitReader would pretend that the file had ended.
type limitedReader struct {
	r    io.Reader
	size int
}

func (l *limitedReader) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.size += n; l.size > maxFile {
		return 0, errTooLarge
	}
	return n, err
}

// plainError rewords a decoding error that would otherwise speak of Go's types.
func plainError(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !ok:
		return err
	case wrong.Field == "":
		return fmt.Errorf("it is a JSON %.40s, not an object", wrong.Value)
	}
	return fmt.Errorf("its %q cannot be a JSON %.40s", wrong.Field, wrong.Value)
}
