package refstore

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/adler32"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// object is a git object, read and written here as a loose file. go-git's objfile
// is too slow for that: it hashes all that it reads, and compresses all that it writes.
type object struct {
	kind plumbing.ObjectType
	data []byte
}

func (o object) header() []byte { return fmt.Appendf(nil, "%s %d\x00", o.kind, len(o.data)) }

func (o object) id(format gitrepo.Format) ID { return ID(format.ObjectID(o.kind.String(), o.data)) }

// writeDeflated writes the object compressed, for one that will stay.
func (o object) writeDeflated(w io.Writer) error {
	out := bufio.NewWriter(w)
	z, _ := zlib.NewWriterLevel(out, zlib.BestSpeed) // fails only for an unknown level
	_, err := z.Write(append(o.header(), o.data...))
	return cmp.Or(err, z.Close(), out.Flush())
}

// writeStored writes the object as a zlib stream of uncompressed blocks, for
// one that will be read a few times and replaced. Even at level 0,
// compress/zlib sets up most of a megabyte of tables first.
func (o object) writeStored(w io.Writer) error {
	const zlibHeader, block, lastEmptyBlock = "\x78\x01", "\x00", "\x01\x00\x00\xff\xff"
	out := bufio.NewWriterSize(w, min(len(o.data)+128, 256<<10))
	sum := adler32.New()
	// A bufio.Writer keeps its first error for Flush.
	_, _ = out.WriteString(zlibHeader)
	for _, part := range [][]byte{o.header(), o.data} {
		sum.Write(part)
		for chunk := range slices.Chunk(part, math.MaxUint16) {
			size := uint16(len(chunk))
			_, _ = out.Write(binary.LittleEndian.AppendUint32([]byte(block), uint32(^size)<<16|uint32(size)))
			_, _ = out.Write(chunk)
		}
	}
	_, _ = out.Write(sum.Sum([]byte(lastEmptyBlock)))
	return out.Flush()
}

func loosePath(objects string, id ID) string {
	return filepath.Join(objects, string(id[:2]), string(id[2:]))
}

// errCorrupt marks an object file that does not contain what its header says.
var errCorrupt = errors.New("corrupt object")

// readLoose returns the content of a loose object of the given kind.
func readLoose(path string, kind plumbing.ObjectType) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	z, err := zlib.NewReader(bufio.NewReaderSize(f, 16<<10))
	if err != nil {
		return nil, fmt.Errorf("%w: %s: %w", errCorrupt, path, err)
	}
	in := bufio.NewReaderSize(z, 64)
	header, _ := in.ReadSlice(0)
	data, err := readContent(in, string(bytes.TrimSuffix(header, []byte{0})), kind)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	// Reaching the end is what verifies the checksum.
	if _, err := in.ReadByte(); err != io.EOF {
		return nil, fmt.Errorf("%w: %s", errCorrupt, path)
	}
	return data, nil
}

// readContent reads what follows a header of the form "<kind> <size>".
func readContent(in io.Reader, header string, kind plumbing.ObjectType) ([]byte, error) {
	found, digits, _ := strings.Cut(header, " ")
	size, err := strconv.ParseUint(digits, 10, 64)
	switch {
	case err != nil:
		return nil, errCorrupt
	case found != kind.String():
		return nil, fmt.Errorf("it is a %q, not a %s", found, kind)
	case size > maxBlobSize:
		return nil, errTooLarge
	}
	data := make([]byte, size)
	if _, err := io.ReadFull(in, data); err != nil {
		return nil, fmt.Errorf("%w: %w", errCorrupt, err)
	}
	return data, nil
}
