package install

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// Git LFS wants three of the hooks that dibs uses, and 'git lfs install' fails if one
// of them is not its own script. It judges by the first lfsReads bytes, less any blanks
// at the end. So in its scripts dibs's lines go last, after enough blanks.

const (
	lfsReads = 1024
	// lfsAdvice is in our block because Git LFS prints the hook that it stops at.
	lfsAdvice = "# If 'git lfs install' stops at this file, run 'git dibs doctor --fix' and try again.\n"
)

func lfsHooks() []string { return []string{postCheckout, postCommit, postMerge} }

// isLFSScript reports whether content is the named hook just as Git LFS writes it.
func isLFSScript(content []byte, name string) bool {
	lines := strings.Split(string(content), "\n")
	return len(content) < lfsReads && len(lines) == 4 && lines[0]+"\n" == shebang &&
		strings.HasPrefix(lines[1], "command -v git-lfs ") && lines[2] == "git lfs "+name+` "$@"` && lines[3] == ""
}

func lfsPadding() []byte { return fmt.Appendf(nil, "%*s\n", lfsReads, "") }

// keptOutLFS returns the scripts, by hook, that Git LFS could not write in dir because
// dibs's were there. It writes pre-push first, and the others differ only in name.
func keptOutLFS(dir string) map[string][]byte {
	const prePush = "pre-push"
	model, _ := readFile(filepath.Join(dir, prePush))
	if !isLFSScript(model, prePush) {
		return nil
	}
	scripts := map[string][]byte{}
	for _, name := range lfsHooks() {
		content, _ := readFile(filepath.Join(dir, name))
		if rest, _ := (gitHook{name: name}).remove(content); content != nil && rest == nil {
			scripts[name] = bytes.ReplaceAll(model, []byte(prePush), []byte(name))
		}
	}
	return scripts
}

// shareWithLFS gives Git LFS the hooks that it was kept out of, and puts dibs back
// into any that Git LFS has overwritten.
func (in *Installer) shareWithLFS(ctx context.Context, dir string) (err error) {
	if in.rootOf(dir) != in.commonDir {
		return nil
	}
	for name, script := range keptOutLFS(dir) {
		err = errors.Join(err, replaceFile(filepath.Join(dir, name), script, 0o777))
	}
	for _, name := range in.wantedGitHooks(dir, in.record.Hooks.has(GitHooks)) {
		if content, _ := readFile(filepath.Join(dir, name)); isLFSScript(content, name) {
			err = errors.Join(err, in.installGitHook(ctx, Personal, dir, name))
		}
	}
	return err
}

func (in *Installer) diagnoseLFS(dir string) []Finding {
	if in.rootOf(dir) != in.commonDir || len(keptOutLFS(dir)) == 0 {
		return nil
	}
	return []Finding{{
		Problem: "Git LFS could not install its hooks, because those of dibs were in " + in.display(dir),
		Remedy:  "run 'git dibs doctor --fix', which makes each hook run both",
		Fix:     func(ctx context.Context) error { return in.finish(in.shareWithLFS(ctx, dir)) },
	}}
}
