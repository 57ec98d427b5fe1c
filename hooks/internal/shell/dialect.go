package shell

import (
	"errors"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/git-dibs/git-dibs/hooks/internal/powershell"
)

// A Dialect is the language of one kind of shell.
type Dialect int

// The dialects.
const (
	Bash Dialect = iota
	Zsh
	PowerShell
)

// script follows source as the first of dialects that can read all of it. Failing that it
// follows what the first would run: Bash and zsh run the lines before a syntax error.
func (sh *shell) script(source string, stdin stream, dialects ...Dialect) {
	if sh.depth++; sh.within(TooDeep, sh.depth <= maxDepth) {
		follow, whole := dialects[0].read(source)
		for _, other := range dialects[1:] {
			if whole {
				break
			}
			if instead, ok := other.read(source); ok {
				follow, whole = instead, true
			}
		}
		follow(sh, stdin)
		sh.mayWriteIf(!whole)
	}
	if sh.depth--; source == "" {
		sh.Reach = Anything
	}
}

// read parses source, and returns a function that follows as much as it could read.
func (d Dialect) read(source string) (follow func(*shell, stream), whole bool) {
	if d == PowerShell {
		script, err := powershell.Parse(source)
		return func(sh *shell, _ stream) {
			sh.dialect = d
			sh.within(TooDeep, !errors.Is(err, powershell.ErrTooDeep))
			for _, s := range script {
				sh.topLevel(!s.Chained, func() { pwsh{sh}.statement(s) })
			}
		}, err == nil
	}
	variant := syntax.LangBash
	if d == Zsh {
		variant = syntax.LangZsh
	}
	var stmts []*syntax.Stmt
	var failure error
	for stmt, err := range syntax.NewParser(syntax.Variant(variant)).StmtsSeq(strings.NewReader(source)) {
		if failure = err; err != nil || len(stmts) == maxSteps { // which is more than can be followed
			break
		}
		stmts = append(stmts, stmt)
	}
	return func(sh *shell, stdin stream) {
		sh.dialect = d
		for _, stmt := range stmts {
			_, simple := stmt.Cmd.(*syntax.CallExpr)
			sh.topLevel(simple, func() { sh.statement(stmt, stdin) })
		}
		sh.failed(failure)
	}, failure == nil
}

// topLevel follows one of a script's own statements. If the very first is a simple cd to
// a folder that nothing can have made yet, it fails, and the rest runs in place.
func (sh *shell) topLevel(simple bool, follow func()) {
	first, dir := sh.steps == 0, sh.dir
	follow()
	if first && simple && sh.dir != dir && known(sh.dir) && !sh.isFolder(".") {
		sh.dir = dir
	}
}
