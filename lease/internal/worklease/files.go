package worklease

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
)

// ScoreFiles grades the merges in one file, from since onwards, against the registry
// in another. The remarks say what in the files was left out or missing.
func ScoreFiles(registryFile, mergesFile string, since, now time.Time) (_ Report, remarks []string, _ error) {
	registry, remarks, err := ReadRegistryFile(registryFile)
	if err != nil {
		return Report{}, nil, err
	}
	merges, err := readFile(mergesFile, ReadMerges)
	if err != nil {
		return Report{}, nil, err
	}
	if len(merges) == 0 {
		remarks = append(remarks, mergesFile+" holds no merges")
	}
	for _, claim := range registry {
		if _, err := claim.Patterns(); err != nil {
			remarks = append(remarks, fmt.Sprintf("claim %.8s has a glob that covers nothing: %v", claim.ID, err))
		}
	}
	merges = slices.DeleteFunc(merges, func(m Merge) bool { return !m.At.IsZero() && m.At.Before(since) })
	return Score(registry, merges, now), remarks, nil
}

// ReadRegistryFile returns a registry's claims, and remarks on the lines left out.
func ReadRegistryFile(name string) (_ []Claim, remarks []string, _ error) {
	r, err := readFile(name, ReadRegistry)
	for _, skip := range r.Skipped {
		remarks = append(remarks, fmt.Sprintf("%s: skipped %s", name, skip))
	}
	if r.MoreSkipped > 0 {
		remarks = append(remarks, fmt.Sprintf("%s: skipped %d more", name, r.MoreSkipped))
	}
	return r.Claims, remarks, err
}

func readFile[T any](name string, read func(io.Reader) (T, error)) (value T, _ error) {
	f, err := os.Open(name)
	if err == nil {
		defer f.Close()
		value, err = read(f)
	}
	if failed, ok := errors.AsType[*os.PathError](err); ok {
		err = failed.Err // it would name the file again
	}
	if err != nil {
		return value, fmt.Errorf("cannot read %s: %w", name, err)
	}
	return value, nil
}
