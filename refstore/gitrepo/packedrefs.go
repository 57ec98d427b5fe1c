package gitrepo

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

func (r *Repo) packedRef(ref string) (found string, err error) {
	err = r.scanPacked(ref, func(id, name string) {
		if name == ref {
			found = id
		}
	})
	return found, err
}

// scanPacked visits the refs that start with prefix in packed-refs, without
// reading the rest of what can be many megabytes.
func (r *Repo) scanPacked(prefix string, visit func(id, name string)) error {
	f, err := os.Open(filepath.Join(r.CommonDir, "packed-refs"))
	if absent(err) {
		return nil
	} else if err != nil {
		return err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return err
	}

	in := bufio.NewReader(f)
	seek := func(offset int64) {
		in.Reset(io.NewSectionReader(f, offset, info.Size()-offset))
		if offset > 0 {
			_, _ = in.ReadString('\n') // the next read meets the same error
		}
	}
	header, _ := in.ReadString('\n')
	sorted := strings.HasPrefix(header, "# pack-refs with:") && strings.Contains(header, " sorted ")

	// Search by halves, until the first match is within one buffer of low.
	low, high := int64(0), info.Size()
	for sorted && high-low > int64(in.Size()) {
		middle := (low + high) / 2
		seek(middle)
		if _, name, err := r.nextPacked(in); err == nil && name < prefix {
			low = middle
		} else {
			high = middle
		}
	}
	for seek(low); ; {
		switch id, name, err := r.nextPacked(in); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("%s: %w", f.Name(), err)
		case strings.HasPrefix(name, prefix):
			visit(id, name)
		case sorted && name > prefix:
			return nil
		}
	}
}

// nextPacked reads a record, passing over the header and peeled tags.
func (r *Repo) nextPacked(in *bufio.Reader) (id, name string, err error) {
	for {
		line, err := in.ReadString('\n')
		if line == "" {
			return "", "", err
		}
		if line[0] == '#' || line[0] == '^' {
			continue
		}
		id, name, ok := strings.Cut(line[:len(line)-1], " ")
		if !ok || err != nil || !r.Format.IsID(id) {
			return "", "", fmt.Errorf("damaged line %.100q", line)
		}
		return id, name, nil
	}
}
