package gitrepo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Ignored reports whether git ignores a slash-separated path, relative to the
// root, that need not exist. Like git check-ignore, it never counts a tracked
// file as ignored.
func (r *Repo) Ignored(ctx context.Context, path string) (bool, error) {
	if r.Root == "" || path == "" || path == "." {
		return false, nil
	}
	ignored, err := r.excluded(path)
	if ignored {
		var tracked bool
		tracked, err = r.tracked(strings.TrimSuffix(path, "/"))
		ignored = !tracked
	}
	if !errors.Is(err, errAskGit) {
		return ignored && err == nil, err
	}
	// check-ignore refuses literal pathspecs, but "./" also keeps a leading ":" from being special.
	cmd := r.Command(ctx, "check-ignore", "--quiet", "--", "./"+path)
	cmd.Env = append(cmd.Env, "GIT_LITERAL_PATHSPECS=0")
	if _, err = Output(cmd); exited(err, 1) {
		return false, nil
	}
	return err == nil, err
}

// excluded applies the ignore rules from the top down, because nothing inside
// an excluded folder can be included again.
func (r *Repo) excluded(path string) (bool, error) {
	config, err := r.Config()
	if err != nil {
		return false, err
	}
	global := r.xdgFile("ignore")
	if file, ok := config.Get("core.excludesFile"); ok {
		if global, err = r.expand(file); err != nil {
			return false, err
		}
	}
	rules := appendRules(nil, joinIfRelative(r.Root, global), "", os.Stat)
	rules = appendRules(rules, filepath.Join(r.CommonDir, "info", "exclude"), "", os.Stat)
	fold := config.Bool("core.ignoreCase")
	for dir, rest := "", path; rest != ""; {
		// Git does not follow a .gitignore that is a symlink.
		rules = appendRules(rules, filepath.Join(r.Root, dir, ".gitignore"), dir, os.Lstat)
		name, after, folder := strings.Cut(rest, "/")
		if !folder {
			info, err := os.Lstat(filepath.Join(r.Root, path))
			folder = err == nil && info.IsDir()
		}
		if excluded, err := lastMatch(rules, dir+name, folder, fold); excluded || err != nil {
			return excluded, err
		}
		dir, rest = dir+name+"/", after
	}
	return false, nil
}

type ignoreRule struct {
	pattern    string
	base       string // the folder of the file that it came from, with its slash
	negated    bool
	folderOnly bool
	anchored   bool // it matches the path below base, not just the last name
}

func lastMatch(rules []ignoreRule, path string, folder, fold bool) (excluded bool, err error) {
	name := path[strings.LastIndexByte(path, '/')+1:]
	for _, rule := range slices.Backward(rules) {
		if rule.folderOnly && !folder {
			continue
		}
		subject := name
		if rule.anchored {
			subject = path[len(rule.base):]
		}
		if matched, err := wildmatch(rule.pattern, subject, fold); matched || err != nil {
			return matched && !rule.negated, err
		}
	}
	return false, nil
}

// appendRules passes over a file that cannot be read, as git does.
func appendRules(rules []ignoreRule, file, base string, stat func(string) (os.FileInfo, error)) []ignoreRule {
	if info, err := stat(file); err != nil || !info.Mode().IsRegular() {
		return rules
	}
	data, _ := readFile(file)
	for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
		line = strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		pattern := strings.TrimRight(line, " ")
		if pattern == "" || pattern[0] == '#' {
			continue
		}
		if backslashes := len(pattern) - len(strings.TrimRight(pattern, `\`)); backslashes%2 == 1 && pattern != line {
			pattern += " "
		}
		rule := ignoreRule{base: base}
		pattern, rule.negated = strings.CutPrefix(pattern, "!")
		pattern, rule.folderOnly = strings.CutSuffix(pattern, "/")
		rule.pattern, rule.anchored = strings.TrimPrefix(pattern, "/"), strings.Contains(pattern, "/")
		rules = append(rules, rule)
	}
	return rules
}
