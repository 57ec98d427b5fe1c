package main

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// built returns a release for every platform, with each one's name for its binary.
func built(t *testing.T, version string) []file {
	t.Helper()
	platforms, err := parsePlatforms(platformNames())
	if err != nil {
		t.Fatal(err)
	}
	r := release{version: version, platforms: platforms, source: os.DirFS("../../..")}
	files, err := r.build(func(p platform) ([]byte, error) { return []byte(p.String()), nil })
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestReleaseContents(t *testing.T) {
	files := map[string][]byte{}
	for _, f := range built(t, "1.2.3") {
		files[f.name] = f.data
	}
	if len(files) != 15 {
		t.Errorf("%d files, want two for each of six platforms, the launcher, server.json and the checksums", len(files))
	}
	for _, name := range []string{"git-dibs_1.2.3_darwin_arm64.tar.gz", "git-dibs-win32-x64-1.2.3.tgz", "git-dibs-1.2.3.tgz"} {
		if !bytes.Contains(files[checksumsName], []byte("  "+name+"\n")) {
			t.Errorf("the checksums lack %s", name)
		}
	}
	if n := bytes.Count(files["server.json"], []byte(`"version": "1.2.3"`)); n != 2 {
		t.Errorf("server.json has the version %d times, want it for the server and its package", n)
	}
	archive := files["git-dibs_1.2.3_windows_arm64.zip"]
	zipped, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		t.Fatal(err)
	}
	if binary, err := fs.ReadFile(zipped, "git-dibs_1.2.3_windows_arm64/bin/git-dibs.exe"); string(binary) != "windows/arm64" {
		t.Errorf("the zip's binary is %q: %v", binary, err)
	}
	if !reflect.DeepEqual(built(t, "1.2.3"), built(t, "1.2.3")) {
		t.Error("two builds differ")
	}
}

func TestReplacesOnlyAnEarlierRelease(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "dist")
	for _, version := range []string{"1.0.0", "2.0.0"} {
		earlier, err := earlierRelease(dir)
		if err == nil {
			err = replace(dir, earlier, built(t, version))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if stale, _ := filepath.Glob(filepath.Join(dir, "*1.0.0*")); stale != nil {
		t.Errorf("left behind: %v", stale)
	}
	if err := os.WriteFile(filepath.Join(dir, "thesis.txt"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := earlierRelease(dir); err == nil || !strings.Contains(err.Error(), "thesis.txt") {
		t.Errorf("a folder with another file in it: got %v", err)
	}
}

func TestMistakes(t *testing.T) {
	for args, want := range map[string]string{
		"--version=1.2":           "bad version",
		"--version=1.2.3+build":   "bad version",
		"--platforms=plan9/amd64": "unknown platform",
		"--platforms=":            "is empty",
		"1.2.3":                   "unexpected argument",
		"--version=v1.2.3-rc.1":   "module's root",
	} {
		if err := run([]string{args}, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", args, err, want)
		}
	}
}
