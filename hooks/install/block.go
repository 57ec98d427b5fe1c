package install

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A block is a run of lines between two marker lines in a text file.
type block struct {
	begin, end string
	body       string // whole lines
}

// commentBlock is a block for files in which # starts a comment.
func commentBlock(body string) block {
	return block{begin: "# git-dibs: begin", end: "# git-dibs: end", body: body}
}

// isMarker reports whether a line begins or ends a commentBlock.
func isMarker(line []byte) bool {
	b, text := commentBlock(""), string(bytes.TrimSpace(line))
	return text == b.begin || text == b.end
}

func (b block) text() string { return b.begin + "\n" + b.body + b.end + "\n" }

// locate returns where the block's lines start and end, or -1 twice.
func (b block) locate(content []byte) (start, end int, err error) {
	start = -1
	if bytes.HasPrefix(content, []byte(byteOrderMark)) {
		end = len(byteOrderMark)
	}
	for line := range bytes.Lines(content[end:]) {
		text := string(bytes.TrimSpace(line))
		if start < 0 && text == b.begin {
			start = end
		}
		end += len(line)
		if start >= 0 && text == b.end {
			return start, end, nil
		}
	}
	if start >= 0 {
		return -1, -1, fmt.Errorf("line %d: %q is not followed by %q", lineAt(content, start), b.begin, b.end)
	}
	return -1, -1, nil
}

func (b block) add(content []byte) ([]byte, error) {
	if bytes.IndexByte(content, 0) >= 0 {
		return nil, errors.New("it is not UTF-8 text")
	}
	start, end, err := b.locate(content)
	if err != nil {
		return nil, err
	}
	if start < 0 {
		return appendParagraph(content, b.text()), nil
	}
	text := strings.ReplaceAll(b.text(), "\n", lineEnding(content))
	return slices.Concat(content[:start], []byte(text), content[end:]), nil
}

// appendParagraph adds lines after a blank one, with the file's own line endings.
func appendParagraph(content []byte, text string) []byte {
	if len(content) > 0 {
		text = "\n" + text
		if !bytes.HasSuffix(content, []byte("\n")) {
			text = "\n" + text
		}
	}
	return slices.Concat(content, []byte(strings.ReplaceAll(text, "\n", lineEnding(content))))
}

func (b block) remove(content []byte) ([]byte, error) {
	start, end, err := b.locate(content)
	if start < 0 {
		return content, err
	}
	before, eol := content[:start], lineEnding(content)
	if bytes.HasSuffix(before, []byte(eol+eol)) {
		before = before[:start-len(eol)]
	}
	return slices.Concat(before, content[end:]), nil // nil if both are empty
}

func (b block) in(content []byte) bool {
	start, _, _ := b.locate(content)
	return start >= 0
}

func cutByteOrderMark(content []byte) (bom, text []byte) {
	text = bytes.TrimPrefix(content, []byte(byteOrderMark))
	return content[:len(content)-len(text)], text
}

func lineAt(content []byte, offset int) int { return 1 + bytes.Count(content[:offset], []byte("\n")) }

func lineEnding(content []byte) string {
	if first, _, ok := bytes.Cut(content, []byte("\n")); ok && bytes.HasSuffix(first, []byte("\r")) {
		return "\r\n"
	}
	return "\n"
}
