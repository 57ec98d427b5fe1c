package gitrepo

import (
	"fmt"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxConfigSize = 16 << 20

// Config is a list of git settings in the order that git reads them. Keys are
// as git's: case matters only in the subsection.
type Config struct{ entries []entry }

type entry struct {
	key, value string
	bare       bool // no "=" followed the key, which makes it a true boolean
}

// ReadConfig reads one file in git's syntax, without following its includes.
// A missing file is empty.
func ReadConfig(path string) (*Config, error) {
	info, err := os.Stat(path)
	switch {
	case absent(err) || path == os.DevNull || path == "/dev/null": // which git takes on Windows too
		return &Config{}, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > maxConfigSize:
		return nil, fmt.Errorf("%s is over the limit of %d MiB", path, maxConfigSize>>20)
	}
	data, err := readFile(path)
	if err != nil {
		return nil, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	entries, err := parseConfig(string(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return &Config{entries}, nil
}

// Get returns the last value of key, and whether it is set.
func (c *Config) Get(key string) (string, bool) {
	e, ok := c.last(key)
	return e.value, ok
}

// All returns every value of key.
func (c *Config) All(key string) []string {
	key = canonicalKey(key)
	var values []string
	for _, e := range c.entries {
		if e.key == key {
			values = append(values, e.value)
		}
	}
	return values
}

// Bool reports whether key is set to something that git takes for true.
func (c *Config) Bool(key string) bool {
	e, _ := c.last(key)
	return e.bare || isTrue(e.value)
}

// Settings yields every key and value in order. A key without a value is "true".
func (c *Config) Settings() iter.Seq2[string, string] {
	return func(yield func(key, value string) bool) {
		for _, e := range c.entries {
			if e.bare {
				e.value = "true"
			}
			if !yield(e.key, e.value) {
				return
			}
		}
	}
}

func (c *Config) last(key string) (entry, bool) {
	key = canonicalKey(key)
	for _, e := range slices.Backward(c.entries) {
		if e.key == key {
			return e, true
		}
	}
	return entry{}, false
}

func canonicalKey(key string) string {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first == last {
		return strings.ToLower(key)
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

func isTrue(value string) bool {
	switch strings.ToLower(value) {
	case "true", "yes", "on":
		return true
	}
	n, _ := strconv.Atoi(value)
	return n != 0
}
