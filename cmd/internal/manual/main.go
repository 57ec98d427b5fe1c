// Manual writes docs/commands.md and docs/git-dibs.1, from the commands'
// definitions and from topics.go. It is no part of the git-dibs binary.
package main

//go:generate go run .

import (
	"log"
	"os"
	"path/filepath"
)

const (
	moduleRoot = "../../.." // go generate and go test both run in this folder
	regenerate = "go generate ./cmd/internal/manual"
)

func main() {
	for path, text := range files() {
		if err := os.WriteFile(filepath.Join(moduleRoot, path), []byte(text), 0o666); err != nil {
			log.Fatal(err)
		}
	}
}

// files returns the text of each file, by its path in the module.
func files() map[string]string {
	reference, manPage := newMarkdown(), newRoff()
	for _, p := range []page{reference, manPage} {
		writeCommands(p)
		writeTopics(p)
	}
	writeShapes(reference)
	manPage.section("See also")
	manPage.paragraph("`git`(1), `git-config`(1), `git-worktree`(1). The JSON shapes and the guides are in the source's docs folder.")
	return map[string]string{"docs/commands.md": reference.String(), "docs/git-dibs.1": manPage.String()}
}
