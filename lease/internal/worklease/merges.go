package worklease

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
	"unicode"
)

// A Merge is the files that an agent changed at one time.
type Merge struct {
	Agent string
	Files []string
	At    time.Time // zero for "now"
}

// ReadMerges reads a JSON array or JSON Lines of merges, of up to 256 MiB. A damaged merge is an
// error, since leaving it out could hide a collision. Pass a file unwrapped, as for [ReadRegistry].
func ReadMerges(r io.Reader) ([]Merge, error) {
	text, err := openText(r)
	if err != nil {
		return nil, err
	}
	array, err := opensArray(text)
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(text)
	if array {
		_, _ = decoder.Token() // The bracket is known to be there.
	}
	var merges []Merge
	for decoder.More() {
		m, err := decodeMerge(decoder)
		if err != nil {
			return nil, fmt.Errorf("merge %d: %w", len(merges)+1, err)
		}
		merges = append(merges, m)
	}
	if array {
		if _, err := decoder.Token(); err != nil {
			return nil, fmt.Errorf("the array of merges is not closed: %w", err)
		}
	}
	switch _, err := decoder.Token(); {
	case err == nil:
		return nil, errors.New("there is more after the array of merges")
	case !errors.Is(err, io.EOF):
		return nil, fmt.Errorf("after merge %d: %w", len(merges), err)
	}
	return merges, nil
}

// opensArray skips blank space, and reports whether a bracket comes next.
func opensArray(text *bufio.Reader) (bool, error) {
	for {
		r, _, err := text.ReadRune()
		switch {
		case errors.Is(err, io.EOF):
			return false, nil
		case err != nil:
			return false, err
		case !unicode.IsSpace(r):
			return r == '[', text.UnreadRune()
		}
	}
}

func decodeMerge(decoder *json.Decoder) (Merge, error) {
	var m struct {
		Agent string    `json:"agent"`
		Files []string  `json:"files"`
		At    timestamp `json:"at"`
	}
	switch err := decoder.Decode(&m); {
	case err != nil:
		return Merge{}, plainError(err)
	case m.Agent == "":
		return Merge{}, errors.New(`it has no "agent"`)
	case m.Files == nil:
		return Merge{}, errors.New(`it has no "files"`)
	case slices.Contains(m.Files, ""):
		return Merge{}, errors.New(`one of its "files" is empty`)
	}
	return Merge{Agent: m.Agent, Files: m.Files, At: time.Time(m.At)}, nil
}
