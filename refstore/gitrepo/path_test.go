package gitrepo

import "testing"

func TestWithPlainDrive(t *testing.T) {
	for name, want := range map[string]string{
		"/c/w/x": "C:/w/x", "/cygdrive/d/w": "D:/w", "/c:/w": "C:/w", "/c": `C:\`,
		`\\?\C:\w\x`: `C:\w\x`, `\\.\c:\w`: `C:\w`, "//?/C:/w": "C:/w", `\\?\UNC\host\share\x`: `\\host\share\x`,
		`\c\x`: `\c\x`, "/tmp/x": "/tmp/x", "/1/x": "/1/x", "c/x": "c/x", "//c/share": "//c/share", `\\.\pipe\x`: `\\.\pipe\x`, "/": "/", "": "",
	} {
		if got := withPlainDrive(name); got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
