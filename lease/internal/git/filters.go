package git

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/git-dibs/git-dibs/refstore/gitrepo"
)

// unfiltered returns a file's content if git would certainly store it as it is, which
// saves running git. That is so if it has no carriage return to take out, and no
// attributes file that applies to it speaks of a conversion.
func unfiltered(repo *gitrepo.Repo, file string) (content string, ok bool) {
	onDisk, ok := ReadDisk(repo.Root, file)
	config, err := repo.Config()
	if !ok || onDisk.Mode == "" || err != nil || strings.Contains(onDisk.Content, "\r") {
		return "", false
	}
	if _, set := config.Get("core.attributesFile"); set {
		return "", false
	}
	home := cmp.Or(repo.Getenv("XDG_CONFIG_HOME"), filepath.Join(repo.Getenv("HOME"), ".config"))
	rules := []string{"/etc/gitattributes", filepath.Join(home, "git", "attributes"), filepath.Join(repo.CommonDir, "info", "attributes")}
	for dir := file; dir != "."; {
		dir = path.Dir(dir)
		rules = append(rules, filepath.Join(repo.Root, dir, ".gitattributes"))
	}
	for _, name := range rules {
		data, _ := os.ReadFile(name)
		if text := string(data); strings.Contains(text, "filter") || strings.Contains(text, "ident") || strings.Contains(text, "encoding") {
			return "", false
		}
	}
	return onDisk.Content, true
}
