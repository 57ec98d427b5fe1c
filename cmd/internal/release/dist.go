package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const checksumsName = "checksums.txt"

// checksums lists files as sha256sum does.
func checksums(files []file) file {
	sums := file{name: checksumsName}
	for _, f := range files {
		sums.data = fmt.Appendf(sums.data, "%x  %s\n", sha256.Sum256(f.data), f.name)
	}
	return sums
}

// earlierRelease returns the names in dir. It refuses a folder that holds
// anything but a release's files, since that would be published or deleted.
func earlierRelease(dir string) (names []string, _ error) {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	sums, _ := os.ReadFile(filepath.Join(dir, checksumsName))
	for _, e := range entries {
		if e.Name() != checksumsName && !strings.Contains(string(sums), "  "+e.Name()+"\n") {
			return nil, fmt.Errorf("%s is no part of a release: remove it, or choose another --out", filepath.Join(dir, e.Name()))
		}
		names = append(names, e.Name())
	}
	return names, nil
}

// replace puts files into dir, in place of the earlier ones.
func replace(dir string, earlier []string, files []file) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, name := range earlier {
		if err := os.Remove(filepath.Join(dir, name)); err != nil {
			return err
		}
	}
	for _, f := range files {
		if err := os.WriteFile(filepath.Join(dir, f.name), f.data, 0o666); err != nil {
			return err
		}
	}
	return nil
}
