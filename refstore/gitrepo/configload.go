package gitrepo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const maxIncludeDepth = 10 // as in git

// errAskGit marks input that only git can be trusted to interpret.
var errAskGit = errors.New("only git can tell")

// Config returns the settings that git sees in this worktree, from every
// source. They are read once; In gives a Repo that reads them afresh.
func (r *Repo) Config() (*Config, error) { return r.config() }

func (r *Repo) loadConfig() (*Config, error) {
	l := configLoader{repo: r}
	if l.load() == nil {
		return &Config{l.entries}, nil
	}
	out, err := Output(r.command(context.Background(), "config", "-z", "--list"))
	if err != nil {
		return nil, err
	}
	config := &Config{}
	for record := range strings.SplitSeq(strings.TrimSuffix(string(out), "\x00"), "\x00") {
		key, value, ok := strings.Cut(record, "\n")
		config.entries = append(config.entries, entry{key: key, value: value, bare: !ok})
	}
	return config, nil
}

type configLoader struct {
	repo    *Repo
	entries []entry
}

func (l *configLoader) load() error {
	for _, path := range l.repo.configFiles() {
		if err := l.file(path, 0); err != nil {
			return err
		}
	}
	entries, err := l.repo.configFromEnv()
	if err != nil {
		return err
	}
	return l.add(entries, "", 0)
}

func (l *configLoader) file(path string, depth int) error {
	config, err := ReadConfig(path)
	if err != nil {
		return err
	}
	return l.add(config.entries, filepath.Dir(path), depth)
}

// add appends the entries of a file in dir, and what they include.
func (l *configLoader) add(entries []entry, dir string, depth int) error {
	for _, e := range entries {
		l.entries = append(l.entries, e)
		included, err := l.includes(e.key)
		if err != nil {
			return err
		}
		if !included {
			continue
		}
		path, err := l.repo.expand(e.value)
		if path = joinIfRelative(dir, path); err != nil || depth == maxIncludeDepth || !filepath.IsAbs(path) {
			return errAskGit
		}
		if err := l.file(path, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// includes reports whether key is an include whose condition, if any, holds.
func (l *configLoader) includes(key string) (bool, error) {
	condition, conditional := strings.CutPrefix(key, "includeif.")
	condition, isPath := strings.CutSuffix(condition, ".path")
	if !conditional || !isPath {
		return key == "include.path", nil
	}
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch {
	case kind == "gitdir" || kind == "gitdir/i":
		return l.repo.gitDirMatches(pattern, kind == "gitdir/i")
	case kind == "onbranch" && !l.repo.Format.Reftable:
		head, err := l.repo.Symref(context.Background(), "HEAD")
		branch, ok := strings.CutPrefix(head, "refs/heads/")
		if !ok {
			return false, err
		}
		return wildmatch(pattern, branch, false)
	}
	return false, errAskGit
}

func (r *Repo) gitDirMatches(pattern string, fold bool) (bool, error) {
	switch {
	case strings.HasPrefix(pattern, "~/"):
		home, err := filepath.EvalSymlinks(r.home())
		if err != nil {
			return false, err
		}
		pattern = filepath.ToSlash(home) + pattern[1:]
	case strings.HasPrefix(pattern, "./"), strings.HasPrefix(pattern, "~"), strings.HasPrefix(pattern, "%("):
		return false, errAskGit
	case !filepath.IsAbs(pattern):
		pattern = "**/" + pattern
	}
	matched, err := wildmatch(pattern, filepath.ToSlash(r.GitDir), fold)
	// Git also tries the path as the shell spells it, symlinks and all.
	if pwd := r.Getenv("PWD"); !matched && err == nil && pwd != "" && pwd != r.Root {
		spelled := filepath.Join(pwd, ".git")
		if resolved, _ := filepath.EvalSymlinks(spelled); resolved == r.GitDir {
			return wildmatch(pattern, filepath.ToSlash(spelled), fold)
		}
	}
	return matched, err
}

// expand interprets a setting that names a file.
func (r *Repo) expand(path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok && r.home() != "" {
		return filepath.Join(r.home(), rest), nil
	}
	if strings.HasPrefix(path, "~") || strings.HasPrefix(path, "%(") || strings.HasPrefix(path, ":(") {
		return "", errAskGit
	}
	return path, nil
}

// configFiles lists the files that git reads, weakest first.
func (r *Repo) configFiles() []string {
	var files []string
	if !isTrue(r.Getenv("GIT_CONFIG_NOSYSTEM")) {
		files = append(files, r.systemConfig())
	}
	if path, ok := lookupEnv(r.env, "GIT_CONFIG_GLOBAL"); ok {
		files = append(files, path)
	} else {
		files = append(files, r.xdgFile("config"))
		if home := r.home(); home != "" {
			files = append(files, filepath.Join(home, ".gitconfig"))
		}
	}
	files = append(files, filepath.Join(r.CommonDir, "config"))
	if r.local.Bool("extensions.worktreeConfig") {
		files = append(files, filepath.Join(r.GitDir, "config.worktree"))
	}
	return files
}

// systemConfig infers from where git is installed the path that is compiled
// into it: etc/gitconfig under its prefix, or in /etc for a system's own git.
func (r *Repo) systemConfig() string {
	if path, ok := lookupEnv(r.env, "GIT_CONFIG_SYSTEM"); ok {
		return path
	}
	prefix := filepath.ToSlash(filepath.Dir(r.git()))
	for _, dir := range []string{"/git-core", "/libexec", "/lib", "/bin", "/cmd", "/mingw64", "/opt/git"} {
		prefix = strings.TrimSuffix(prefix, dir)
	}
	path := filepath.FromSlash(prefix + "/etc/gitconfig")
	if _, err := os.Stat(path); err == nil && filepath.IsAbs(path) {
		return path
	}
	return "/etc/gitconfig"
}

func (r *Repo) xdgFile(name string) string {
	if dir := r.Getenv("XDG_CONFIG_HOME"); dir != "" {
		return filepath.Join(dir, "git", name)
	}
	if home := r.home(); home != "" {
		return filepath.Join(home, ".config", "git", name)
	}
	return ""
}

// configFromEnv reads GIT_CONFIG_COUNT's pairs, then what git -c passed down.
func (r *Repo) configFromEnv() ([]entry, error) {
	var entries []entry
	if count := r.Getenv("GIT_CONFIG_COUNT"); count != "" {
		n, err := strconv.Atoi(count)
		if err != nil {
			return nil, err
		}
		for i := range n {
			key := r.Getenv("GIT_CONFIG_KEY_" + strconv.Itoa(i))
			value, ok := lookupEnv(r.env, "GIT_CONFIG_VALUE_"+strconv.Itoa(i))
			if key == "" || !ok {
				return nil, errAskGit
			}
			entries = append(entries, entry{key: canonicalKey(key), value: value})
		}
	}
	// Each is 'key'='value'. Any other form, such as an escaped quote, is git's to read.
	for rest := r.Getenv("GIT_CONFIG_PARAMETERS"); rest != ""; {
		parts := strings.SplitN(rest, "'", 5)
		if len(parts) < 5 || strings.TrimSpace(parts[0]) != "" || parts[2] != "=" {
			return nil, errAskGit
		}
		entries = append(entries, entry{key: canonicalKey(parts[1]), value: parts[3]})
		rest = parts[4]
	}
	return entries, nil
}
