package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"time"
)

// packedAt is the time of every packed file, so that a rebuild gives the same bytes.
func packedAt() time.Time { return time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC) }

func (f file) mode() fs.FileMode {
	if f.program {
		return 0o755
	}
	return 0o644
}

// packTar writes no entries for folders: unpacking one over /usr/local would
// change the owner and mode of the folder that is there.
func packTar(name, top string, contents []file) (file, error) {
	var buf bytes.Buffer
	compressed := gzip.NewWriter(&buf)
	w := tar.NewWriter(compressed)
	for _, f := range contents {
		header := tar.Header{Name: top + "/" + f.name, Mode: int64(f.mode()), Size: int64(len(f.data)), ModTime: packedAt()}
		if err := w.WriteHeader(&header); err != nil {
			return file{}, err
		}
		if _, err := w.Write(f.data); err != nil {
			return file{}, err
		}
	}
	err := errors.Join(w.Close(), compressed.Close())
	return file{name: name, data: buf.Bytes()}, err
}

func packZip(name, top string, contents []file) (file, error) {
	var buf bytes.Buffer
	w := zip.NewWriter(&buf)
	for _, f := range contents {
		header := zip.FileHeader{Name: top + "/" + f.name, Method: zip.Deflate, Modified: packedAt()}
		header.SetMode(f.mode())
		entry, err := w.CreateHeader(&header)
		if err != nil {
			return file{}, err
		}
		if _, err := entry.Write(f.data); err != nil {
			return file{}, err
		}
	}
	err := w.Close()
	return file{name: name, data: buf.Bytes()}, err
}
