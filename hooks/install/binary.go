package install

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

const (
	program = "git-dibs"
	// binDirKey names the program's folder, for hooks that do not find it on PATH.
	binDirKey = "dibs.binDir"

	// pathFallback is shell code that finds the program under the short PATH of a graphical
	// client. The slash keeps an unset key from standing for the current folder.
	pathFallback = isFound + ` || PATH="$PATH":$(git config ` + binDirKey + `)/; `
	// powerShellPathPrefix is pathPrefix for PowerShell. It undoes shellDir.
	powerShellPathPrefix = `if ($dibs_bin = git config ` + binDirKey + `) { ` +
		"$env:PATH = ($dibs_bin -replace \"^/(.)/\",\"`$1:/\") + [IO.Path]::PathSeparator + $env:PATH }; "
)

// binary says how hooks reach the native program.
type binary struct {
	// dir is the program's folder. It is set only if PATH lacks the program or
	// finds npm's launcher, which would start Node before every edit.
	dir        string
	pathDir    string // the folder in which PATH finds the program or its launcher
	configured string // the value of binDirKey
}

// locateBinary takes wasOnPath from the record, because a hook adds the configured
// folder to PATH itself, so finding the program there proves nothing.
func locateBinary(executable, path, configured string, wasOnPath bool) binary {
	found, dir := lookPath(program, path), filepath.Dir(executable)
	b := binary{configured: configured}
	if found != "" {
		b.pathDir = filepath.Dir(found)
	}
	indirect := found == "" || isScript(found) || nativeDir(configured) == dir && !wasOnPath
	if indirect && strings.TrimSuffix(filepath.Base(executable), ".exe") == program {
		b.dir = dir
	}
	return b
}

func (b binary) onPath() bool { return b.pathDir != "" }

// pathPrefix is shell code that puts dir on PATH. The team's files cannot name
// one machine's folder, so they read it from git's config.
func (b binary) pathPrefix(scope Scope) string {
	switch {
	case b.dir == "":
		return ""
	case scope == Team:
		return `dibs_bin=$(git config ` + binDirKey + `) && PATH="$dibs_bin:$PATH"; `
	}
	return "PATH=" + shellQuote(shellDir(b.dir)) + `:"$PATH"; `
}

// shellDir spells C:\bin as /C/bin, because a colon would split it in PATH.
func shellDir(native string) string {
	dir := filepath.ToSlash(native)
	if drive, ok := strings.CutSuffix(filepath.VolumeName(native), ":"); ok {
		return "/" + drive + dir[len(drive)+1:]
	}
	return dir
}

// nativeDir undoes shellDir.
func nativeDir(dir string) string {
	if runtime.GOOS == "windows" && len(dir) > 2 && dir[0] == '/' && dir[2] == '/' {
		dir = dir[1:2] + ":" + dir[2:]
	}
	return filepath.FromSlash(dir)
}

// command names the program for a client that starts it without a shell.
func (b binary) command() string { return filepath.Join(b.dir, program) }

// pluginBinary is command in JavaScript, and like pathPrefix keeps this
// machine's path out of the team's file.
func (b binary) pluginBinary(scope Scope) string {
	if b.dir == "" || scope == Personal {
		return string(compactJSON(b.command()))
	}
	return `await import("node:child_process")
  .then((cp) => cp.execFileSync("git", ["config", "` + binDirKey + `"], { encoding: "utf8" }).trim() + "/` + program + `")
  .catch(() => "` + program + `")`
}

// lookPath searches the PATH that was passed in, which exec.LookPath cannot.
// It skips the folders that npx and npm run add for one command only.
func lookPath(name, path string) string {
	suffixes := []string{""}
	if runtime.GOOS == "windows" {
		suffixes = []string{".exe", ""}
	}
	for _, dir := range filepath.SplitList(path) {
		if !filepath.IsAbs(dir) || name == program && filepath.Base(dir) == ".bin" {
			continue
		}
		for _, suffix := range suffixes {
			if file := filepath.Join(dir, name+suffix); isExecutable(file) {
				return file
			}
		}
	}
	return ""
}

// isDeadPath reports whether command is an absolute path to a git-dibs that is gone.
func isDeadPath(command string) bool {
	return filepath.IsAbs(command) && filepath.Base(command) == program && lookPath(program, filepath.Dir(command)) == ""
}

func isExecutable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && (info.Mode()&0o100 != 0 || runtime.GOOS == "windows")
}

func isScript(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	magic, _ := io.ReadAll(io.LimitReader(f, 2))
	return string(magic) == "#!"
}

func shellQuote(s string) string {
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
